apiVersion: v1
kind: Event
type: Warning
reason: KongConfigurationTranslationFailed
involvedObject: {kind: KongConsumer, name: alice}
---
apiVersion: v1
kind: Event
type: Warning
reason: KongConfigurationTranslationFailed
involvedObject: {kind: KongConsumer, name: bob}
---
apiVersion: v1
kind: Event
type: Warning
reason: KongConfigurationTranslationFailed
involvedObject: {kind: Secret, name: alice-key}
---
apiVersion: v1
kind: Event
type: Warning
reason: KongConfigurationTranslationFailed
involvedObject: {kind: Secret, name: bob-key}
