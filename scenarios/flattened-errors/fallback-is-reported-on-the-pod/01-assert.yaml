apiVersion: v1
kind: Event
type: Normal
reason: FallbackKongConfigurationSucceeded
involvedObject: {kind: Pod}
