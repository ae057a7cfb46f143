apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: shop}
spec:
  rules:
  - matches: [{path: {type: RegularExpression, value: "/cart("}}]
    backendRefs: [{name: web, port: 80}]
