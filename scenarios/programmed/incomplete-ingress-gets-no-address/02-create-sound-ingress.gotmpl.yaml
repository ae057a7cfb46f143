apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: sound}
spec:
  ingressClassName: "{{ .Namespace }}"
  rules:
  - http:
      paths:
      - {path: /sound, pathType: Prefix, backend: {service: {name: web, port: {number: 80}}}}
