# Kong allows no slash in a tag.
apiVersion: configuration.konghq.com/v1
kind: KongConsumer
metadata:
  name: bob
  annotations: {kubernetes.io/ingress.class: "{{ .Namespace }}", konghq.com/tags: a/b}
username: bob
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: shop}
spec:
  parentRefs: [{name: kong}]
  rules:
  - matches: [{path: {type: RegularExpression, value: "/cart("}}]
    backendRefs: [{name: web, port: 80}]
