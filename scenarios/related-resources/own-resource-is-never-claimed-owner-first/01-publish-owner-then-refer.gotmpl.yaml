apiVersion: syncagent.kcp.io/v1alpha1
kind: PublishedResource
metadata:
  name: "{{ .Namespace }}-backups"
  labels: {agent: "{{ .Namespace }}"}
spec:
  resource: {apiGroup: example.com, kind: Backup}
  projection: {group: "{{ .Namespace }}.example.com"}
---
apiVersion: syncagent.kcp.io/v1alpha1
kind: PublishedResource
metadata: {name: "{{ .Namespace }}-crontabs"}
spec:
  related:
  - identifier: backup
    origin: service
    group: example.com
    version: v1
    resource: backups
    projection: {group: "{{ .Namespace }}.example.com"}
    object:
      reference: {path: spec.backup}
