apiVersion: configuration.konghq.com/v1
kind: KongPlugin
metadata: {name: limit}
config: {minute: 6}
---
apiVersion: configuration.konghq.com/v1
kind: KongConsumer
metadata:
  name: bob
  annotations: {kubernetes.io/ingress.class: "{{ .Namespace }}"}
username: bob
