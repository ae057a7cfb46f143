apiVersion: configuration.konghq.com/v1
kind: KongConsumer
metadata: {name: alice}
username: alicia
