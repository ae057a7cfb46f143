apiVersion: configuration.konghq.com/v1
kind: KongConsumer
metadata:
  name: alice
  annotations: {konghq.com/tags: a/b}
username: alicia
