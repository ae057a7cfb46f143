apiVersion: reconform.test/v1alpha1
kind: Kong
metadata: {name: kong}
spec:
  fault:
    action: Respond
    status: 400
    contentType: application/json
    body: '{"code": 14, "name": "invalid declarative configuration", "fields": {"consumers": [null, {"username": "invalid"}]}}'
---
apiVersion: configuration.konghq.com/v1
kind: KongConsumer
metadata:
  name: bob
  annotations: {kubernetes.io/ingress.class: "{{ .Namespace }}"}
username: bob
