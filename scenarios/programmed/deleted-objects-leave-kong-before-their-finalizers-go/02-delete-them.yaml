apiVersion: reconform.test/v1alpha1
kind: Write
metadata: {name: delete}
spec:
  requests:
  - {verb: delete, object: {apiVersion: configuration.konghq.com/v1, kind: KongConsumer, metadata: {name: alice}}}
  - {verb: delete, object: {apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, metadata: {name: shop}}}
