apiVersion: "{{ .Namespace }}.example.com/v1beta1"
kind: Note
metadata: {name: slow-backups}
spec: {priority: low}
---
apiVersion: "{{ .Namespace }}.example.com/v1beta1"
kind: Note
metadata: {name: reminder}
spec: {priority: low}
status: {phase: Open}
---
apiVersion: reconform.test/v1alpha1
kind: Write
metadata: {name: ticket}
spec:
  cluster: kcp
  requests:
  - verb: create
    object:
      apiVersion: helpdesk.example.com/v1
      kind: Ticket
      metadata: {name: slow-backups, annotations: {kcp.io/cluster: $(NAMESPACE)}}
      spec: {priority: high}
  - verb: patch
    subresource: status
    object: {apiVersion: helpdesk.example.com/v1, kind: Ticket, metadata: {name: slow-backups}, status: {phase: Open}}
