apiVersion: configuration.konghq.com/v1
kind: KongConsumer
metadata:
  name: alice
  annotations: {kubernetes.io/ingress.class: "{{ .Namespace }}"}
  finalizers: [example.test/hold]
username: alice
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  name: shop
  finalizers: [example.test/hold]
spec:
  parentRefs: [{name: kong}]
  rules: [{backendRefs: [{name: web, port: 80}]}]
