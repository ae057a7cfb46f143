apiVersion: v1
kind: Service
metadata:
  name: web
  annotations: {konghq.com/retries: "1"}
---
apiVersion: v1
kind: Service
metadata:
  name: canary
  annotations: {konghq.com/retries: "2"}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: shop}
spec:
  parentRefs: [{name: kong}]
  rules:
  - backendRefs: [{name: web, port: 80}, {name: canary, port: 80}]
