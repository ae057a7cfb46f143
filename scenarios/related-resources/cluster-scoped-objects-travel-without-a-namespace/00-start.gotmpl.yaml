apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: "zones.{{ .Namespace }}.example.com"}
spec:
  group: "{{ .Namespace }}.example.com"
  scope: Cluster
  names: {kind: Zone, plural: zones}
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]
---
apiVersion: syncagent.kcp.io/v1alpha1
kind: PublishedResource
metadata:
  name: "{{ .Namespace }}-zones"
  labels: {agent: "{{ .Namespace }}"}
spec:
  resource: {apiGroup: "{{ .Namespace }}.example.com", kind: Zone}
  naming: {name: north}
  related:
  - identifier: role
    origin: service
    group: rbac.authorization.k8s.io
    version: v1
    resource: clusterroles
    watch: {byOwner: {}}
    object:
      template: {template: "{{ .Namespace }}"}
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: reported}
spec:
  objects: {apiVersion: v1, kind: Event, namespace: default}
  sometime: >-
    object.involvedObject.?name.orValue('') == '{{ .Namespace }}-zones' && object.type == 'Warning' &&
    object.message.contains('login')
---
apiVersion: kuttl.dev/v1beta1
kind: TestStep
apply: [../fixture-workspace.yaml, ../fixture-agent.yaml]
