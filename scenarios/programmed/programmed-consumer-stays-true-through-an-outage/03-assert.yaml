apiVersion: configuration.konghq.com/v1
kind: KongConsumer
metadata: {name: bob}
status:
  conditions:
  - {type: Programmed, status: "True", reason: Programmed}
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: stays-programmed}
status: {verdict: Holds}
