apiVersion: configuration.konghq.com/v1
kind: KongPlugin
metadata: {name: limit}
config: {minute: 5}
---
apiVersion: configuration.konghq.com/v1
kind: KongConsumer
metadata:
  name: zoe
  annotations: {kubernetes.io/ingress.class: "{{ .Namespace }}"}
username: zoe
