apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: no-address-while-broken}
spec:
  objects: {apiVersion: networking.k8s.io/v1, kind: Ingress}
  never: >-
    'konghq.com/methods' in object.metadata.?annotations.orValue({}) &&
    has(object.status.loadBalancer.ingress)
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: shop
  annotations: {konghq.com/protocols: grpcs, konghq.com/methods: GET}
spec:
  ingressClassName: "{{ .Namespace }}"
  rules:
  - http:
      paths:
      - {path: /shop, pathType: Prefix, backend: {service: {name: web, port: {number: 80}}}}
