apiVersion: reconform.test/v1alpha1
kind: Kong
metadata: {name: kong}
status:
  names:
    consumers: [alice]
---
apiVersion: v1
kind: Event
type: Normal
reason: KongConfigurationSucceeded
involvedObject: {kind: Pod}
