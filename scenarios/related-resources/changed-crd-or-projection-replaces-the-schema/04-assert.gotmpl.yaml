apiVersion: apis.kcp.io/v1alpha1
kind: APIResourceSchema
spec:
  group: "{{ .Namespace }}.example.com"
  versions:
  - name: v1
    schema:
      properties: {shape: {type: string}}
---
apiVersion: apis.kcp.io/v1alpha1
kind: APIResourceSchema
spec:
  group: "{{ .Namespace }}.example.com"
  versions:
  - name: v2
    schema:
      properties: {shape: {type: string}}
