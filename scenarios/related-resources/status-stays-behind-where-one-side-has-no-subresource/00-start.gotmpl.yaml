apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: "notes.{{ .Namespace }}.example.com"}
spec:
  group: "{{ .Namespace }}.example.com"
  scope: Namespaced
  names: {kind: Note, plural: notes}
  versions: [{name: v1beta1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]
---
apiVersion: syncagent.kcp.io/v1alpha1
kind: PublishedResource
metadata:
  name: "{{ .Namespace }}-crontabs"
  labels: {agent: "{{ .Namespace }}"}
spec:
  resource: {apiGroup: example.com, kind: CronTab}
  naming: {name: "{{`{{ .Object.metadata.name }}`}}"}
  related:
  - identifier: ticket
    origin: kcp
    group: helpdesk.example.com
    version: v1
    resource: tickets
    identityHash: "{{ sha256sum (print .Namespace `-tickets`) }}"
    projection: {group: "{{ .Namespace }}.example.com", version: v1beta1, resource: notes}
    syncStatus: true
    object:
      reference: {path: spec.ticket}
  - identifier: note
    origin: service
    group: "{{ .Namespace }}.example.com"
    version: v1beta1
    resource: notes
    identityHash: "{{ sha256sum (print .Namespace `-tickets`) }}"
    projection: {group: helpdesk.example.com, version: v1, resource: tickets}
    object:
      template: {template: reminder}
---
apiVersion: kuttl.dev/v1beta1
kind: TestStep
apply: [../fixture-workspace.yaml, ../fixture-foreign-tickets.yaml, ../fixture-crontabs-bound.yaml, ../fixture-agent.yaml]
assert: [../assert-crontabs-bound.yaml]
