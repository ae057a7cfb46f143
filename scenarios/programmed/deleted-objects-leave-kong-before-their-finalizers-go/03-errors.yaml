apiVersion: configuration.konghq.com/v1
kind: KongConsumer
metadata: {name: alice}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: shop}
