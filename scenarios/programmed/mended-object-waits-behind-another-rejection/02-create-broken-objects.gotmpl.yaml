apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: consumer-stays}
spec:
  objects: {apiVersion: configuration.konghq.com/v1, kind: KongConsumer, name: alice}
  always: object.status == first.status
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: route-stays}
spec:
  objects: {apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, name: shop}
  always: object.status == first.status
---
# Kong allows no slash in a tag.
apiVersion: configuration.konghq.com/v1
kind: KongConsumer
metadata:
  name: bob
  annotations: {kubernetes.io/ingress.class: "{{ .Namespace }}", konghq.com/tags: a/b}
username: bob
---
apiVersion: configuration.konghq.com/v1
kind: KongConsumer
metadata:
  name: carol
  annotations: {kubernetes.io/ingress.class: "{{ .Namespace }}", konghq.com/tags: a/b}
username: carol
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  name: blog
  annotations: {konghq.com/tags: a/b}
spec:
  parentRefs: [{name: kong}]
  rules: [{backendRefs: [{name: web, port: 80}]}]
