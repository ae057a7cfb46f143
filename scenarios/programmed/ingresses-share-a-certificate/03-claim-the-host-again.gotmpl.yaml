apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: usurper}
spec:
  ingressClassName: "{{ .Namespace }}"
  rules:
  - http:
      paths:
      - {path: /usurper, pathType: Prefix, backend: {service: {name: web, port: {number: 80}}}}
  tls: [{hosts: [shop.example], secretName: other-tls}]
---
apiVersion: configuration.konghq.com/v1
kind: KongConsumer
metadata:
  name: alice
  annotations: {kubernetes.io/ingress.class: "{{ .Namespace }}"}
username: alice
