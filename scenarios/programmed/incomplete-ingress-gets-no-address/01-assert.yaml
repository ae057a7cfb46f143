apiVersion: v1
kind: Event
type: Warning
reason: KongConfigurationTranslationFailed
involvedObject: {kind: Ingress, name: no-backend}
---
apiVersion: v1
kind: Event
type: Warning
reason: KongConfigurationTranslationFailed
involvedObject: {kind: Ingress, name: no-plugin}
