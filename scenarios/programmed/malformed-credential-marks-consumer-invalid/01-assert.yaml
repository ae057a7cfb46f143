apiVersion: configuration.konghq.com/v1
kind: KongConsumer
metadata: {name: alice}
status:
  conditions:
  - {type: Programmed, status: "False", reason: Invalid}
---
apiVersion: configuration.konghq.com/v1
kind: KongConsumer
metadata: {name: bob}
status:
  conditions:
  - {type: Programmed, status: "False", reason: Invalid}
---
apiVersion: configuration.konghq.com/v1
kind: KongConsumer
metadata: {name: carol}
status:
  conditions:
  - {type: Programmed, status: "True", reason: Programmed}
