apiVersion: configuration.konghq.com/v1
kind: KongConsumer
metadata:
  name: alice
  annotations: {kubernetes.io/ingress.class: "{{ .Namespace }}"}
username: alice
---
apiVersion: configuration.konghq.com/v1
kind: KongConsumer
metadata:
  name: bob
  annotations: {kubernetes.io/ingress.class: "{{ .Namespace }}"}
username: bob
credentials: [absent]
