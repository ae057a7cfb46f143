apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: no-address-while-broken}
spec:
  objects: {apiVersion: networking.k8s.io/v1, kind: Ingress, name: broken}
  never: has(object.status.loadBalancer.ingress)
---
apiVersion: configuration.konghq.com/v1
kind: KongPlugin
metadata: {name: limit}
plugin: rate-limiting
config: {minute: often}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: broken
  annotations: {konghq.com/plugins: limit}
spec:
  ingressClassName: "{{ .Namespace }}"
  rules:
  - http:
      paths:
      - {path: /broken, pathType: Prefix, backend: {service: {name: web, port: {number: 80}}}}
---
apiVersion: v1
kind: Service
metadata:
  name: broken
  annotations: {konghq.com/path: no-slash}
spec: {clusterIP: None, ports: [{port: 80}]}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: broken-backend}
spec:
  ingressClassName: "{{ .Namespace }}"
  rules:
  - http:
      paths:
      - {path: /backend, pathType: Prefix, backend: {service: {name: broken, port: {number: 80}}}}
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
apiVersion: kuttl.dev/v1beta1
kind: TestStep
apply: [../../flattened-errors/fixture-web.yaml]
