apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: nor-elsewhere}
spec:
  objects: {apiVersion: v1, kind: Event, namespace: default}
  never: object.involvedObject.?name.orValue('') == '{{ .Namespace }}'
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
      {"code": 14, "name": "invalid declarative configuration", "message": "declarative config is invalid", "fields": {}, "flattened_errors": [
        {"entity_type": "consumer", "entity_tags": ["k8s-namespace:{{ .Namespace }}", "k8s-kind:KongConsumer", "k8s-uid:1", "k8s-version:v1"],
         "errors": [{"type": "field", "field": "username", "message": "without name"}]},
        {"entity_type": "consumer", "entity_tags": ["k8s-name:{{ .Namespace }}", "k8s-namespace:{{ .Namespace }}", "k8s-uid:1", "k8s-version:v1"],
         "errors": [{"type": "field", "field": "username", "message": "without kind"}]},
        {"entity_type": "consumer", "entity_tags": ["k8s-name:{{ .Namespace }}", "k8s-namespace:{{ .Namespace }}", "k8s-kind:KongConsumer", "k8s-version:v1"],
         "errors": [{"type": "field", "field": "username", "message": "without uid"}]},
        {"entity_type": "consumer", "entity_tags": ["k8s-name:{{ .Namespace }}", "k8s-kind:KongConsumer", "k8s-uid:1", "k8s-version:v1"],
         "errors": [{"type": "field", "field": "username", "message": "without namespace"}]}]}
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: reported}
spec:
  objects: {apiVersion: v1, kind: Event}
  sometime: >-
    object.involvedObject.kind == 'Pod' && object.type == 'Warning' &&
    ['name', 'kind', 'uid', 'namespace'].all(tag, object.message.matches('without ' + tag + r'\b'))
---
apiVersion: configuration.konghq.com/v1
kind: KongConsumer
metadata:
  name: alice
  annotations: {kubernetes.io/ingress.class: "{{ .Namespace }}"}
username: alice
