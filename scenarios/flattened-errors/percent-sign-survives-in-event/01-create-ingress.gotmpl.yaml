apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: path-is-quoted}
spec:
  objects: {apiVersion: v1, kind: Event}
  sometime: >-
    object.involvedObject.kind == 'Ingress' && object.involvedObject.name == 'shop' &&
    object.message.contains('/a%20b(')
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
