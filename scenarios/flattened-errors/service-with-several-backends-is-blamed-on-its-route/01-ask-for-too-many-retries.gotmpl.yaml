apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: no-innocent-is-blamed}
spec:
  objects: {apiVersion: v1, kind: Event}
  never: >-
    object.reason == 'KongConfigurationApplyFailed' && object.involvedObject.kind != 'Pod' &&
    !(object.involvedObject.kind + '/' + object.involvedObject.name in ['HTTPRoute/shop'])
---
apiVersion: v1
kind: Service
metadata:
  name: web
  annotations: {konghq.com/retries: "99999"}
---
apiVersion: v1
kind: Service
metadata:
  name: canary
  annotations: {konghq.com/retries: "99999"}
---
apiVersion: configuration.konghq.com/v1
kind: KongConsumer
metadata:
  name: alice
  annotations: {kubernetes.io/ingress.class: "{{ .Namespace }}"}
username: alice
