apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: shop}
spec:
  rules:
  - http:
      paths:
      - {path: "/~/a%20b(", pathType: ImplementationSpecific, backend: {service: {name: web, port: {number: 80}}}}
