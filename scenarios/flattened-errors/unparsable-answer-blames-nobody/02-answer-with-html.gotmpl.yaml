apiVersion: reconform.test/v1alpha1
kind: Kong
metadata: {name: kong}
spec:
  fault:
    action: Respond
    status: 400
    contentType: text/html
    body: '<html><body><h1>400 Bad Request</h1></body></html>'
---
apiVersion: configuration.konghq.com/v1
kind: KongConsumer
metadata:
  name: bob
  annotations: {kubernetes.io/ingress.class: "{{ .Namespace }}"}
username: bob
