apiVersion: v1
kind: Event
type: Warning
reason: KongConfigurationApplyFailed
involvedObject: {kind: KongPlugin, name: limit}
message: "invalid config.minute: expected a number"
