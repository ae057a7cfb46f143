apiVersion: syncagent.kcp.io/v1alpha1
kind: PublishedResource
metadata: {name: "{{ .Namespace }}-crontabs"}
spec:
  related:
  - identifier: ticket
    origin: kcp
    group: helpdesk.example.com
    version: v1
    resource: tickets
    identityHash: def
    object:
      reference: {path: spec.ticket}
