apiVersion: reconform.test/v1alpha1
kind: Controller
metadata: {name: replica}
status: {ready: true}
---
apiVersion: configuration.konghq.com/v1
kind: KongConsumer
metadata: {name: bob}
status:
  conditions:
  - {type: Programmed, status: "True", reason: Programmed}
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: condition-stays}
status: {verdict: Holds}
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: address-stays}
status: {verdict: Holds}
