apiVersion: configuration.konghq.com/v1
kind: KongConsumer
metadata: {name: alice}
status:
  conditions:
  - {type: Programmed, status: "True", reason: Programmed, observedGeneration: 1}
---
apiVersion: reconform.test/v1alpha1
kind: Kong
metadata: {name: kong}
status:
  names:
    consumers: [alicia]
