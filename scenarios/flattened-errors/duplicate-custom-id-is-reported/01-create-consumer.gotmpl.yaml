apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: warned}
spec:
  objects: {apiVersion: v1, kind: Event}
  sometime: object.type == 'Warning' && object.involvedObject.kind == 'KongConsumer'
---
apiVersion: configuration.konghq.com/v1
kind: KongConsumer
metadata:
  name: alice
  annotations: {kubernetes.io/ingress.class: "{{ .Namespace }}"}
username: alice
custom_id: employee-1
