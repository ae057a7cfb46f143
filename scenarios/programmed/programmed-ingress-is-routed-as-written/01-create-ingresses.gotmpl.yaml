apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: shop}
spec:
  ingressClassName: "{{ .Namespace }}"
  defaultBackend: {service: {name: canary, port: {name: http}}}
  rules:
  - host: bare.example
  - host: shop.example
    http:
      paths:
      - {path: /cart/, pathType: Prefix, backend: &web {service: {name: web, port: {number: 80}}}}
      - {path: /pay, pathType: Exact, backend: *web}
      - {path: "/~/item/[0-9]+", pathType: ImplementationSpecific, backend: *web}
      - {path: /help, pathType: ImplementationSpecific, backend: *web}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: blog
  annotations: {kubernetes.io/ingress.class: "{{ .Namespace }}", konghq.com/strip-path: "true", konghq.com/preserve-host: "false", konghq.com/methods: "GET,HEAD"}
spec:
  rules:
  - host: "*.blog.example"
    http:
      paths:
      - {path: /, pathType: Prefix, backend: {service: {name: web, port: {name: http}}}}
