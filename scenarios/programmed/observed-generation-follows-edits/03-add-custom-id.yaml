apiVersion: configuration.konghq.com/v1
kind: KongConsumer
metadata: {name: alice}
custom_id: employee-1
