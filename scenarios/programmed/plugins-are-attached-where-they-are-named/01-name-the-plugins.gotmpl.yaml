apiVersion: configuration.konghq.com/v1
kind: KongClusterPlugin
metadata:
  name: "{{ .Namespace }}-shared"
  annotations: {kubernetes.io/ingress.class: "{{ .Namespace }}"}
plugin: cors
config: {max_age: 60}
---
apiVersion: configuration.konghq.com/v1
kind: KongClusterPlugin
metadata:
  name: "{{ .Namespace }}-unused"
  annotations: {kubernetes.io/ingress.class: "{{ .Namespace }}"}
plugin: correlation-id
---
apiVersion: reconform.test/v1alpha1
kind: Write
metadata: {name: plugins}
spec:
  requests:
  - verb: create
    object: {apiVersion: v1, kind: Secret, metadata: {name: limit}, stringData: {config: "minute: 7"}}
  - verb: create
    object:
      apiVersion: configuration.konghq.com/v1
      kind: KongPlugin
      metadata: {name: limit}
      plugin: rate-limiting
      configFrom: {secretKeyRef: {name: limit, key: config}}
  - verb: create
    object: {apiVersion: configuration.konghq.com/v1, kind: KongPlugin, metadata: {name: login}, plugin: key-auth, disabled: true}
  - verb: patch
    object: {apiVersion: v1, kind: Service, metadata: {name: web, annotations: {konghq.com/plugins: login}}}
---
apiVersion: configuration.konghq.com/v1
kind: KongConsumer
metadata:
  name: alice
  annotations: {kubernetes.io/ingress.class: "{{ .Namespace }}", konghq.com/plugins: "limit, limit"}
username: alice
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: shop
  annotations: {konghq.com/plugins: "{{ .Namespace }}-shared"}
spec:
  ingressClassName: "{{ .Namespace }}"
  rules:
  - http:
      paths:
      - {path: /shop, pathType: Prefix, backend: {service: {name: web, port: {number: 80}}}}
