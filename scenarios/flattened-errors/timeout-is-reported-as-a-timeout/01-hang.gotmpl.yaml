apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: timeout-is-named}
spec:
  objects: {apiVersion: v1, kind: Event}
  sometime: object.involvedObject.kind == 'Pod' && object.message.matches('(?i)timeout|timed out|deadline')
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: parsing-is-not}
spec:
  objects: {apiVersion: v1, kind: Event}
  never: object.message.matches('(?i)parse|unmarshal')
---
apiVersion: reconform.test/v1alpha1
kind: Kong
metadata: {name: kong}
spec:
  fault: {action: Hang}
---
apiVersion: configuration.konghq.com/v1
kind: KongConsumer
metadata:
  name: alice
  annotations: {kubernetes.io/ingress.class: "{{ .Namespace }}"}
username: alice
