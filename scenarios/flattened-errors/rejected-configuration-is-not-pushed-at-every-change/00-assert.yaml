apiVersion: v1
kind: Event
reason: KongConfigurationApplyFailed
involvedObject: {kind: KongConsumer, name: bob}
