# Only Kong Enterprise has consumer groups, so the answers are scripted.
apiVersion: reconform.test/v1alpha1
kind: Kong
metadata: {name: kong}
spec:
  fault:
    action: Respond
    status: 400
    contentType: application/json
    body: |
      {"code": 14, "name": "invalid declarative configuration", "fields": {}, "flattened_errors": [
        {"entity_type": "consumer",
         "entity_tags": ["k8s-name:bob", "k8s-namespace:{{ .Namespace }}", "k8s-kind:KongConsumer",
           "k8s-uid:00000000-0000-4000-8000-000000000001", "k8s-group:configuration.konghq.com", "k8s-version:v1"],
         "errors": [{"type": "field", "field": "username", "message": "is taken"}]}]}
---
apiVersion: configuration.konghq.com/v1
kind: KongConsumer
metadata:
  name: bob
  annotations: {kubernetes.io/ingress.class: "{{ .Namespace }}"}
username: bob
