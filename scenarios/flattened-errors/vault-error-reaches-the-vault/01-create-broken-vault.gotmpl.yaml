apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: is-blamed}
spec:
  objects: {apiVersion: v1, kind: Event, namespace: "*"}
  sometime: >-
    object.type == 'Warning' && object.reason == 'KongConfigurationApplyFailed' &&
    object.involvedObject.kind == 'KongVault' && object.involvedObject.name == '{{ .Namespace }}'
---
apiVersion: configuration.konghq.com/v1alpha1
kind: KongVault
metadata:
  name: "{{ .Namespace }}"
  annotations: {kubernetes.io/ingress.class: "{{ .Namespace }}"}
spec: {backend: nope, prefix: secrets}
