apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: shop}
spec:
  parentRefs: [{name: kong}]
  rules:
  - matches: [{path: {type: RegularExpression, value: "/a("}}]
    backendRefs: [{name: web, port: 80}]
