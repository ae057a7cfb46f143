apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: consumer-keeps-its-reason}
spec:
  objects: {apiVersion: configuration.konghq.com/v1, kind: KongConsumer, name: bob}
  always: object.status.conditions.all(c, c.reason == 'Invalid')
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: route-keeps-its-reason}
spec:
  objects: {apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, name: shop}
  always: object.status.parents[0].conditions.map(c, c.reason) == first.status.parents[0].conditions.map(c, c.reason)
---
apiVersion: reconform.test/v1alpha1
kind: Kong
metadata: {name: kong}
spec:
  fault: {action: Respond, status: 500}
---
apiVersion: configuration.konghq.com/v1
kind: KongConsumer
metadata:
  name: alice
  annotations: {kubernetes.io/ingress.class: "{{ .Namespace }}"}
username: alice
