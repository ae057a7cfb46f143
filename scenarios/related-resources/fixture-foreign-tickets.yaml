# The workspace gets Tickets from another APIExport, whose identity hash is the SHA-256 of its name.
apiVersion: reconform.test/v1alpha1
kind: Write
metadata: {name: foreign-tickets}
spec:
  cluster: kcp
  requests:
  - verb: create
    object:
      apiVersion: apis.kcp.io/v1alpha1
      kind: APIResourceSchema
      metadata: {name: $(NAMESPACE).tickets.helpdesk.example.com}
      spec:
        group: helpdesk.example.com
        scope: Namespaced
        names: {kind: Ticket, listKind: TicketList, plural: tickets, singular: ticket}
        versions:
        - name: v1
          served: true
          storage: true
          subresources: {status: {}}
          schema:
            type: object
            properties:
              spec: {type: object, x-kubernetes-preserve-unknown-fields: true}
              status: {type: object, x-kubernetes-preserve-unknown-fields: true}
  - verb: create
    object:
      apiVersion: apis.kcp.io/v1alpha1
      kind: APIExport
      metadata: {name: $(NAMESPACE)-tickets}
      spec:
        latestResourceSchemas: [$(NAMESPACE).tickets.helpdesk.example.com]
  - verb: create
    object:
      apiVersion: apis.kcp.io/v1alpha1
      kind: APIBinding
      metadata: {name: $(NAMESPACE)-tickets}
      spec:
        reference:
          export: {name: $(NAMESPACE)-tickets, path: "root:$(NAMESPACE)-provider"}
