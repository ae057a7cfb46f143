# Kong allows no slash in a tag.
apiVersion: configuration.konghq.com/v1
kind: KongConsumer
metadata:
  name: alice
  annotations: {konghq.com/tags: a/b}
username: alicia
