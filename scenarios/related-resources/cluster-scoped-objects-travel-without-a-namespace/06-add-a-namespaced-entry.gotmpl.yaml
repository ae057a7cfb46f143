apiVersion: syncagent.kcp.io/v1alpha1
kind: PublishedResource
metadata: {name: "{{ .Namespace }}-zones"}
spec:
  related:
  - identifier: login
    origin: service
    version: v1
    resource: secrets
    object:
      template: {template: admin}
