apiVersion: configuration.konghq.com/v1beta1
kind: KongConsumerGroup
metadata: {name: gold}
status:
  conditions:
  - {type: Programmed, status: "True", reason: Programmed, observedGeneration: 1}
