apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: shop}
spec:
  parentRefs: [{name: kong}]
  hostnames: [shop.example]
  rules:
  - matches:
    - {path: {type: Exact, value: /pay}, method: POST}
    - {path: {type: RegularExpression, value: "/item/[0-9]+"}, headers: [{name: x-tier, value: gold}]}
    - {path: {type: PathPrefix, value: /cart}, headers: [{name: x-app, type: RegularExpression, value: "v[12]"}]}
    backendRefs: [{name: web, port: 80, weight: 90}, {name: canary, port: 80, weight: 10}]
