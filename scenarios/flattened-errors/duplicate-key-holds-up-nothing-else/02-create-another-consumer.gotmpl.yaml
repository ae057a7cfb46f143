apiVersion: configuration.konghq.com/v1
kind: KongConsumer
metadata:
  name: carol
  annotations: {kubernetes.io/ingress.class: "{{ .Namespace }}"}
username: carol
