apiVersion: reconform.test/v1alpha1
kind: Kong
metadata: {name: kong}
status:
  names:
    consumers: [alice, carol]
---
apiVersion: configuration.konghq.com/v1
kind: KongConsumer
metadata: {name: carol}
status:
  conditions:
  - {type: Programmed, status: "True", reason: Programmed}
