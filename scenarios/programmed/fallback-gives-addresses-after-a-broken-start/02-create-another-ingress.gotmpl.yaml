apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: blog}
spec:
  ingressClassName: "{{ .Namespace }}"
  rules:
  - http:
      paths:
      - {path: /blog, pathType: Prefix, backend: {service: {name: web, port: {number: 80}}}}
