apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: blamed}
spec:
  objects: {apiVersion: v1, kind: Event, namespace: default}
  sometime: >-
    object.involvedObject.?name.orValue('') == '{{ .Namespace }}' && object.reason == 'KongConfigurationApplyFailed' &&
    !has(object.involvedObject.namespace)
---
apiVersion: configuration.konghq.com/v1
kind: KongClusterPlugin
metadata:
  name: "{{ .Namespace }}"
  labels: {global: "true"}
  annotations: {kubernetes.io/ingress.class: "{{ .Namespace }}", konghq.com/tags: "k8s-namespace:{{ .Namespace }}"}
plugin: rate-limiting
config: {minute: often}
