apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: no-push}
spec:
  objects: {apiVersion: reconform.test/v1alpha1, kind: Kong, name: kong}
  # A controller may give a route even to an Ingress whose Service is missing.
  always: object.status.accepted == first.status.accepted || object.status.names.routes != first.status.names.routes
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: no-repeat}
spec:
  objects: {apiVersion: v1, kind: Event}
  never: object.type == 'Warning' && object.count > first.count
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: shop}
spec:
  ingressClassName: "{{ .Namespace }}"
  rules:
  - http:
      paths:
      - {path: /shop, pathType: Prefix, backend: {service: {name: missing, port: {number: 80}}}}
