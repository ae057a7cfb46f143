apiVersion: apis.kcp.io/v1alpha1
kind: APIExport
metadata:
  name: "{{ .Namespace }}"
  annotations: {syncagent.kcp.io/agent-name: "{{ .Namespace }}"}
