apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: never-programmed}
spec:
  objects: {apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, name: shop}
  never: >-
    object.?status.?parents.orValue([]).exists(p, p.conditions.exists(c, c.type == 'Programmed' && c.status == 'True'))
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: shop}
spec:
  parentRefs: [{name: kong}]
  rules: [{backendRefs: [{name: web, port: 80}]}]
---
# The Event for this one shows that Kong has judged a configuration with the route in it.
apiVersion: configuration.konghq.com/v1
kind: KongConsumer
metadata:
  name: dave
  annotations: {kubernetes.io/ingress.class: "{{ .Namespace }}", konghq.com/tags: a/b}
username: dave
