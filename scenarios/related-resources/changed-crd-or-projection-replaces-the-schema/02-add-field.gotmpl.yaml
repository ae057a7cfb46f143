apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: replaced}
spec:
  cluster: kcp
  objects: {apiVersion: apis.kcp.io/v1alpha1, kind: APIExport, name: "{{ .Namespace }}"}
  sometime: "size(object.spec.latestResourceSchemas) == 1 && object.spec.latestResourceSchemas != first.spec.latestResourceSchemas"
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: "widgets.{{ .Namespace }}.example.com"}
spec:
  group: "{{ .Namespace }}.example.com"
  scope: Namespaced
  names: {kind: Widget, plural: widgets}
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties: {size: {type: integer}, shape: {type: string}}
