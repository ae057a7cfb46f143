apiVersion: "{{ .Namespace }}.example.com/v1"
kind: Note
metadata: {name: reminder}
---
apiVersion: v1
kind: Secret
metadata:
  labels: {syncagent.kcp.io/object-state: "true"}
