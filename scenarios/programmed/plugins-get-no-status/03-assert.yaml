apiVersion: configuration.konghq.com/v1
kind: KongConsumer
metadata: {name: bob}
status:
  conditions:
  - {type: Programmed, status: "True", reason: Programmed}
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: plugin-has-no-status}
status: {verdict: Holds}
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: cluster-plugin-has-no-status}
status: {verdict: Holds}
