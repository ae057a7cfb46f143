# Only Kong Enterprise has consumer groups, so the answer is scripted.
apiVersion: reconform.test/v1alpha1
kind: Kong
metadata: {name: kong}
spec:
  fault:
    action: Respond
    status: 201
    contentType: application/json
    body: '{}'
---
apiVersion: configuration.konghq.com/v1beta1
kind: KongConsumerGroup
metadata:
  name: gold
  annotations: {kubernetes.io/ingress.class: "{{ .Namespace }}"}
