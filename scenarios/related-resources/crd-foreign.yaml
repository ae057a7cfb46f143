# A type in kcp that belongs to another provider's APIExport.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: tickets.helpdesk.example.com
spec:
  group: helpdesk.example.com
  scope: Namespaced
  names: {kind: Ticket, plural: tickets}
  versions:
  - name: v1
    served: true
    storage: true
    subresources: {status: {}}
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec: {type: object, x-kubernetes-preserve-unknown-fields: true}
          status: {type: object, x-kubernetes-preserve-unknown-fields: true}
