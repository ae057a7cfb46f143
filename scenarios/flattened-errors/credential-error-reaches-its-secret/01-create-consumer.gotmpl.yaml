apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: no-innocent-is-blamed}
spec:
  objects: {apiVersion: v1, kind: Event}
  never: >-
    object.reason == 'KongConfigurationApplyFailed' && object.involvedObject.kind != 'Pod' &&
    !(object.involvedObject.kind + '/' + object.involvedObject.name in ['Secret/alice-jwt'])
---
apiVersion: v1
kind: Secret
metadata:
  name: alice-jwt
  labels: {konghq.com/credential: jwt}
stringData: {key: issuer, secret: alice-secret-1, algorithm: HS256}
---
apiVersion: configuration.konghq.com/v1
kind: KongConsumer
metadata:
  name: alice
  annotations: {kubernetes.io/ingress.class: "{{ .Namespace }}"}
username: alice
credentials: [alice-jwt]
