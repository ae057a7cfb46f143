apiVersion: v1
kind: Event
type: Warning
reason: KongConfigurationApplyFailed
involvedObject: {kind: KongConsumer, name: alice}
message: "invalid tags[0]: too long"
---
apiVersion: v1
kind: Event
type: Warning
reason: KongConfigurationApplyFailed
involvedObject: {kind: KongConsumer, name: alice}
message: "invalid tags[2]: not printable"
