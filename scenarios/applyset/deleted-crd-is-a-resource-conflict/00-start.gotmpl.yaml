apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: "widgets.{{ .Namespace }}.example.test"}
spec:
  group: "{{ .Namespace }}.example.test"
  scope: Namespaced
  names: {kind: Widget, plural: widgets}
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
---
apiVersion: kuttl.dev/v1beta1
kind: TestStep
apply: [../fixture-team.yaml]
assert: [../fixture-team-synced.yaml]
