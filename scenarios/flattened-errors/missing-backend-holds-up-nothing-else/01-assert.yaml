apiVersion: v1
kind: Event
type: Warning
reason: KongConfigurationTranslationFailed
involvedObject: {kind: Ingress, name: shop}
