# The plural cannot be guessed from the kind.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: "mice.{{ .Namespace }}.example.com"}
spec:
  group: "{{ .Namespace }}.example.com"
  scope: Namespaced
  names: {kind: Mouse, plural: mice}
  versions:
  - {name: v1, served: true, storage: true, schema: &schema {openAPIV3Schema: {type: object}}}
  - {name: v2, served: true, storage: false, schema: *schema}
  - {name: v3, served: true, storage: false, schema: *schema}
  - {name: v4, served: false, storage: false, schema: *schema}
---
apiVersion: syncagent.kcp.io/v1alpha1
kind: PublishedResource
metadata:
  name: "{{ .Namespace }}-all"
  labels: {agent: "{{ .Namespace }}"}
spec:
  resource: {apiGroup: "{{ .Namespace }}.example.com", kind: Mouse}
  synchronization: {enabled: false}
---
apiVersion: syncagent.kcp.io/v1alpha1
kind: PublishedResource
metadata:
  name: "{{ .Namespace }}-later"
  labels: {agent: "{{ .Namespace }}"}
spec:
  resource: {apiGroup: "{{ .Namespace }}.example.com", kind: Mouse, versions: [v2, v3, v4]}
  projection: {kind: Rat}
  synchronization: {enabled: false}
---
apiVersion: syncagent.kcp.io/v1alpha1
kind: PublishedResource
metadata:
  name: "{{ .Namespace }}-missing"
  labels: {agent: "{{ .Namespace }}"}
spec:
  resource: {apiGroup: "{{ .Namespace }}.example.com", kind: Mouse, version: v9}
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: reported}
spec:
  objects: {apiVersion: v1, kind: Event, namespace: default}
  sometime: >-
    object.involvedObject.?name.orValue('') == '{{ .Namespace }}-missing' && object.type == 'Warning' &&
    object.message.contains('v9')
---
apiVersion: kuttl.dev/v1beta1
kind: TestStep
apply: [../fixture-workspace.yaml, ../fixture-agent.yaml]
