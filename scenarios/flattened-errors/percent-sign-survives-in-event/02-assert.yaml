apiVersion: v1
kind: Event
type: Warning
reason: KongConfigurationApplyFailed
involvedObject: {kind: Ingress, name: shop}
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: path-is-quoted}
status: {verdict: Holds}
