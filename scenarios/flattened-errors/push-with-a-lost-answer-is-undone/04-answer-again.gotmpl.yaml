apiVersion: reconform.test/v1alpha1
kind: Kong
metadata: {name: kong}
spec: {fault: null}
---
apiVersion: configuration.konghq.com/v1
kind: KongConsumer
metadata:
  name: carol
  annotations: {kubernetes.io/ingress.class: "{{ .Namespace }}"}
username: carol
