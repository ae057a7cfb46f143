apiVersion: v1
kind: Event
type: Warning
reason: KongConfigurationApplyFailed
involvedObject: {kind: KongConsumer, name: alice}
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: never-programmed}
status: {verdict: Holds}
---
apiVersion: configuration.konghq.com/v1
kind: KongConsumer
metadata: {name: alice}
status:
  conditions:
  - {type: Programmed, status: "False", reason: Invalid, observedGeneration: 1}
