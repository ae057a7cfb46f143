apiVersion: apis.kcp.io/v1alpha1
kind: APIResourceSchema
spec:
  group: "{{ .Namespace }}.example.com"
  versions: [{name: v1}]
---
apiVersion: apis.kcp.io/v1alpha1
kind: APIResourceSchema
spec:
  group: "{{ .Namespace }}.example.com"
  versions: [{name: v2}]
