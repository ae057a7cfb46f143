apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: warned}
spec:
  objects: {apiVersion: v1, kind: Event}
  sometime: >-
    object.type == 'Warning' && object.involvedObject.kind == 'KongConsumerGroup' && object.involvedObject.name == 'gold'
---
apiVersion: configuration.konghq.com/v1beta1
kind: KongConsumerGroup
metadata:
  name: gold
  annotations: {kubernetes.io/ingress.class: "{{ .Namespace }}"}
