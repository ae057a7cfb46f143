apiVersion: v1
kind: Event
type: Warning
reason: KongConfigurationApplyFailed
involvedObject: {kind: KongConsumer, name: dave}
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: never-programmed}
status: {verdict: Holds}
