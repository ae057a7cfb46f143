apiVersion: reconform.test/v1alpha1
kind: Controller
metadata: {name: subject}
spec: {state: Stopped}
---
apiVersion: configuration.konghq.com/v1
kind: KongConsumer
metadata:
  name: carol
  annotations: {kubernetes.io/ingress.class: "{{ .Namespace }}"}
username: carol
