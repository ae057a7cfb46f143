apiVersion: v1
kind: Event
type: Warning
reason: KongConfigurationTranslationFailed
involvedObject: {kind: Ingress, name: shop}
---
apiVersion: reconform.test/v1alpha1
kind: Kong
metadata: {name: kong}
status:
  names:
    consumers: [alice]
