apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: is-blamed}
spec:
  objects: {apiVersion: v1, kind: Event, namespace: "*"}
  sometime: >-
    object.type == 'Warning' && object.reason == 'KongConfigurationApplyFailed' &&
    object.involvedObject.kind == 'KongClusterPlugin' && object.involvedObject.name == '{{ .Namespace }}'
---
apiVersion: configuration.konghq.com/v1
kind: KongClusterPlugin
metadata:
  name: "{{ .Namespace }}"
  labels: {global: "true"}
  annotations: {kubernetes.io/ingress.class: "{{ .Namespace }}"}
plugin: cors
config: {bogus: true}
