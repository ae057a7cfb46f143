apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: no-innocent-is-blamed}
spec:
  objects: {apiVersion: v1, kind: Event}
  never: >-
    object.reason == 'KongConfigurationApplyFailed' && object.involvedObject.kind != 'Pod' &&
    !(object.involvedObject.kind + '/' + object.involvedObject.name in ['KongConsumer/alice', 'KongConsumer/impostor'])
---
apiVersion: configuration.konghq.com/v1
kind: KongConsumer
metadata:
  name: alice
  annotations: {kubernetes.io/ingress.class: "{{ .Namespace }}"}
username: alice
---
apiVersion: configuration.konghq.com/v1
kind: KongConsumer
metadata:
  name: bob
  annotations: {kubernetes.io/ingress.class: "{{ .Namespace }}"}
username: bob
