# A kind that no subject has compiled in.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.merge.reconform.test}
spec:
  group: merge.reconform.test
  scope: Namespaced
  names: {kind: Widget, plural: widgets}
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            properties:
              size: {type: integer, default: 3}
              settings: {type: object, additionalProperties: {type: string}}
              parts: {type: array, items: {type: string}}
