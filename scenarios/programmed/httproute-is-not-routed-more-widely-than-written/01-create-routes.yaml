apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: query}
spec:
  parentRefs: [{name: kong}]
  rules:
  - matches: [{queryParams: [{name: beta, value: "1"}]}]
    backendRefs: [{name: web, port: 80}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: filtered}
spec:
  parentRefs: [{name: kong}]
  rules:
  - filters: [{type: RequestHeaderModifier, requestHeaderModifier: {remove: [x-admin]}}]
    backendRefs: [{name: web, port: 80}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: backend}
spec:
  parentRefs: [{name: kong}]
  rules:
  - backendRefs:
    - {name: web, port: 80, filters: [{type: RequestHeaderModifier, requestHeaderModifier: {remove: [x-admin]}}]}
