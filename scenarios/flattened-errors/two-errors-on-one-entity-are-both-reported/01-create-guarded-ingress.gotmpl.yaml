apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: first-is-reported}
spec:
  objects: {apiVersion: v1, kind: Event}
  sometime: >-
    object.involvedObject.kind == 'KongPlugin' && object.involvedObject.name == 'acl' &&
    object.message.contains('exactly one of these fields')
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: second-is-reported}
spec:
  objects: {apiVersion: v1, kind: Event}
  sometime: >-
    object.involvedObject.kind == 'KongPlugin' && object.involvedObject.name == 'acl' &&
    object.message.contains('at least one of these fields')
---
apiVersion: configuration.konghq.com/v1
kind: KongPlugin
metadata: {name: acl}
plugin: acl
config: {allow: [staff]}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: shop
  annotations: {konghq.com/plugins: acl}
spec:
  ingressClassName: "{{ .Namespace }}"
  rules:
  - http:
      paths:
      - {path: /shop, pathType: Prefix, backend: {service: {name: web, port: {number: 80}}}}
