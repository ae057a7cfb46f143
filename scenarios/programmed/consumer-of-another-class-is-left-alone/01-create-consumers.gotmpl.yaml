apiVersion: configuration.konghq.com/v1
kind: KongConsumer
metadata:
  name: foreign
  annotations: {kubernetes.io/ingress.class: another}
username: foreign
---
apiVersion: configuration.konghq.com/v1
kind: KongConsumer
metadata: {name: classless}
username: classless
---
apiVersion: configuration.konghq.com/v1
kind: KongConsumer
metadata:
  name: alice
  annotations: {kubernetes.io/ingress.class: "{{ .Namespace }}"}
username: alice
