apiVersion: configuration.konghq.com/v1
kind: KongConsumer
metadata: {name: alice}
status:
  conditions:
  - {type: Programmed, status: "Unknown", reason: Pending, message: "Waiting for controller"}
