apiVersion: v1
kind: Event
type: Warning
reason: KongConfigurationApplyFailed
involvedObject: {kind: KongPlugin, name: limit}
message: "invalid plugin:rate-limiting: at least one of these fields must be non-empty: 'config.second', 'config.minute', 'config.hour', 'config.day', 'config.month', 'config.year'"
