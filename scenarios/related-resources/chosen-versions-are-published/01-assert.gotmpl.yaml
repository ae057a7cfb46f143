apiVersion: apis.kcp.io/v1alpha1
kind: APIResourceSchema
spec:
  group: "{{ .Namespace }}.example.com"
  names: {kind: Mouse, plural: mice}
  conversion: {strategy: None}
  versions: [{name: v1, storage: true}, {name: v2, storage: false}, {name: v3, storage: false}, {name: v4, served: false}]
---
apiVersion: apis.kcp.io/v1alpha1
kind: APIResourceSchema
spec:
  group: "{{ .Namespace }}.example.com"
  names: {kind: Rat, listKind: RatList, singular: rat, plural: rats}
  versions: [{name: v2, storage: false}, {name: v3, storage: true}, {name: v4, storage: false}]
