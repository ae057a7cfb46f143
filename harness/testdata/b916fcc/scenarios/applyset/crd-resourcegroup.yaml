# The inventory of a sync. No scenario reads it.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: resourcegroups.kpt.dev}
spec:
  group: kpt.dev
  scope: Namespaced
  names: {kind: ResourceGroup, plural: resourcegroups}
  versions:
  - name: v1alpha1
    served: true
    storage: true
    subresources: {status: {}}
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            x-kubernetes-preserve-unknown-fields: true
            properties:
              resources:
                type: array
                items:
                  type: object
                  properties: {group: {type: string}, kind: {type: string}, namespace: {type: string}, name: {type: string}}
          status: {type: object, x-kubernetes-preserve-unknown-fields: true}
