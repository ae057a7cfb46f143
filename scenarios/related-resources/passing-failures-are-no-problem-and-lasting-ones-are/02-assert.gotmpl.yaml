apiVersion: apis.kcp.io/v1alpha1
kind: APIResourceSchema
spec:
  group: "{{ .Namespace }}.example.com"
  versions: [{name: v1, storage: false}, {name: v2, storage: true}]
