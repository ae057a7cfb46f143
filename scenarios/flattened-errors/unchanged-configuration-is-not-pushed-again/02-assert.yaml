apiVersion: v1
kind: Event
type: Warning
reason: KongConfigurationTranslationFailed
involvedObject: {kind: Ingress, name: shop}
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: no-push}
status: {verdict: Holds}
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: no-repeat}
status: {verdict: Holds}
