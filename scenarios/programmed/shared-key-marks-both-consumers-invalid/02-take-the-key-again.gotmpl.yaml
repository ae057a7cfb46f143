apiVersion: v1
kind: Secret
metadata:
  name: bob-key
  labels: {konghq.com/credential: key-auth}
stringData: {key: alice-key-1}
---
apiVersion: configuration.konghq.com/v1
kind: KongConsumer
metadata:
  name: bob
  annotations: {kubernetes.io/ingress.class: "{{ .Namespace }}"}
username: bob
credentials: [bob-key]
