apiVersion: v1
kind: Event
type: Warning
reason: KongConfigurationApplyFailed
involvedObject: {kind: KongConsumer, name: alice}
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: first-is-reported}
status: {verdict: Holds}
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: second-is-reported}
status: {verdict: Holds}
