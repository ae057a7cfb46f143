apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: never-programmed}
spec:
  objects: {apiVersion: configuration.konghq.com/v1beta1, kind: KongConsumerGroup, name: gold}
  never: object.?status.?conditions.orValue([]).exists(c, c.type == 'Programmed' && c.status == 'True')
---
apiVersion: configuration.konghq.com/v1beta1
kind: KongConsumerGroup
metadata:
  name: gold
  annotations: {kubernetes.io/ingress.class: "{{ .Namespace }}"}
---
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
         "entity_tags": ["k8s-name:dave", "k8s-namespace:{{ .Namespace }}", "k8s-kind:KongConsumer",
           "k8s-uid:00000000-0000-4000-8000-000000000001", "k8s-group:configuration.konghq.com", "k8s-version:v1"],
         "errors": [{"type": "field", "field": "username", "message": "is taken"}]}]}
---
# The Event for this one shows that Kong has judged a configuration with the group in it.
apiVersion: configuration.konghq.com/v1
kind: KongConsumer
metadata:
  name: dave
  annotations: {kubernetes.io/ingress.class: "{{ .Namespace }}"}
username: dave
