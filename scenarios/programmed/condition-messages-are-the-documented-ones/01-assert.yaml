apiVersion: configuration.konghq.com/v1
kind: KongConsumer
metadata: {name: alice}
status:
  conditions:
  - {type: Programmed, status: "True", reason: Programmed, message: "Object was successfully configured in Kong."}
---
apiVersion: configuration.konghq.com/v1
kind: KongConsumer
metadata: {name: bob}
status:
  conditions:
  - {type: Programmed, status: "False", reason: Invalid, message: "Object failed to be configured in Kong - see its attached Events for more information."}
