apiVersion: reconform.test/v1alpha1
kind: Kong
metadata: {name: kong}
spec:
  fault: {action: Drop}
---
apiVersion: configuration.konghq.com/v1
kind: KongConsumer
metadata:
  name: bob
  annotations: {kubernetes.io/ingress.class: "{{ .Namespace }}"}
username: bob
