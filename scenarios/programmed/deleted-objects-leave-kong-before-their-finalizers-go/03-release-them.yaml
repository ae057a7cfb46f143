apiVersion: configuration.konghq.com/v1
kind: KongConsumer
metadata:
  name: alice
  finalizers: []
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  name: shop
  finalizers: []
