apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: "notes.{{ .Namespace }}.example.com"}
spec:
  group: "{{ .Namespace }}.example.com"
  scope: Namespaced
  names: {kind: Note, plural: notes}
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]
---
apiVersion: syncagent.kcp.io/v1alpha1
kind: PublishedResource
metadata:
  name: "{{ .Namespace }}-notes"
  labels: {agent: "{{ .Namespace }}"}
spec:
  resource: {apiGroup: "{{ .Namespace }}.example.com", kind: Note}
  naming: {name: "{{`{{ .Object.metadata.name }}`}}"}
  related:
  - {identifier: settings, origin: kcp, version: v1, resource: configmaps, object: {reference: {path: spec.settings}}}
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: notes-bound}
spec:
  cluster: kcp
  objects: {apiVersion: apis.kcp.io/v1alpha1, kind: APIBinding, name: $(NAMESPACE)}
  sometime: object.?status.?boundResources.orValue([]).exists(r, r.resource == 'notes')
---
apiVersion: kuttl.dev/v1beta1
kind: TestStep
apply: [../fixture-workspace.yaml, ../fixture-agent.yaml]
