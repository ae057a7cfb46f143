apiVersion: v1
kind: Service
metadata:
  name: web
  annotations: {konghq.com/retries: null}
---
apiVersion: configuration.konghq.com/v1
kind: KongConsumer
metadata:
  name: zoe
  annotations: {kubernetes.io/ingress.class: "{{ .Namespace }}"}
username: zoe
