apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: no-address}
spec:
  objects: {apiVersion: networking.k8s.io/v1, kind: Ingress, name: shop}
  never: object.?status.?loadBalancer.?ingress.hasValue()
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: shop}
spec:
  ingressClassName: "{{ .Namespace }}"
  rules:
  - http:
      paths:
      - {path: /shop, pathType: Prefix, backend: {service: {name: web, port: {number: 80}}}}
---
# The Event for this one shows that Kong has judged a configuration with the Ingress in it.
apiVersion: configuration.konghq.com/v1
kind: KongConsumer
metadata:
  name: dave
  annotations: {kubernetes.io/ingress.class: "{{ .Namespace }}", konghq.com/tags: a/b}
username: dave
