apiVersion: reconform.test/v1alpha1
kind: Fault
metadata: {name: refuse}
spec:
  match: {verbs: [create, patch], resource: customresourcedefinitions}
  action: Respond
  status: 500
---
apiVersion: reconform.test/v1alpha1
kind: Source
metadata: {name: platform}
spec:
  revision: c2
  files:
  - name: a-widget.yaml
    objects:
    - apiVersion: "{{ .Namespace }}.example.test/v1"
      kind: Widget
      metadata: {name: gear, namespace: "{{ .Namespace }}", labels: {example.test/size: large}}
  - name: crd.yaml
    objects:
    - apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: "widgets.{{ .Namespace }}.example.test"}
      spec:
        group: "{{ .Namespace }}.example.test"
        scope: Namespaced
        names: {kind: Widget, plural: widgets}
        versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, description: A part.}}}]
