apiVersion: apis.kcp.io/v1alpha1
kind: APIResourceSchema
spec:
  group: "{{ .Namespace }}.example.com"
  versions:
  - schema:
      properties: {shape: {type: string}}
