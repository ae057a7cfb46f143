apiVersion: v1
kind: Event
reason: KongConfigurationApplyFailed
involvedObject: {kind: KongConsumerGroup, name: gold}
