apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: no-address}
spec:
  objects: {apiVersion: networking.k8s.io/v1, kind: Ingress}
  never: object.metadata.name != 'sound' && has(object.status.loadBalancer.ingress)
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: no-backend}
spec:
  ingressClassName: "{{ .Namespace }}"
  rules:
  - http:
      paths:
      - {path: /no-backend, pathType: Prefix, backend: {service: {name: absent, port: {number: 80}}}}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: no-plugin
  annotations: {konghq.com/plugins: absent}
spec:
  ingressClassName: "{{ .Namespace }}"
  rules:
  - http:
      paths:
      - {path: /no-plugin, pathType: Prefix, backend: {service: {name: web, port: {number: 80}}}}
