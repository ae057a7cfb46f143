apiVersion: v1
kind: Secret
metadata:
  name: alice-key
  labels: {konghq.com/credential: key-auth}
stringData: {key: shared-key-1}
---
apiVersion: v1
kind: Secret
metadata:
  name: bob-key
  labels: {konghq.com/credential: key-auth}
stringData: {key: shared-key-1}
---
apiVersion: configuration.konghq.com/v1
kind: KongConsumer
metadata:
  name: alice
  annotations: {kubernetes.io/ingress.class: "{{ .Namespace }}"}
username: alice
credentials: [alice-key]
---
apiVersion: configuration.konghq.com/v1
kind: KongConsumer
metadata:
  name: bob
  annotations: {kubernetes.io/ingress.class: "{{ .Namespace }}"}
username: bob
credentials: [bob-key]
