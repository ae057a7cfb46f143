# Kong fails meanwhile, so that its first verdict covers all three.
apiVersion: reconform.test/v1alpha1
kind: Kong
metadata: {name: kong}
spec:
  fault:
    action: Respond
    status: 500
    contentType: application/json
    body: '{"message": "An unexpected error occurred"}'
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: shop
  annotations: {konghq.com/protocols: grpcs, konghq.com/methods: GET}
---
apiVersion: v1
kind: Service
metadata:
  name: canary
  annotations: {konghq.com/retries: "99999"}
---
apiVersion: configuration.konghq.com/v1
kind: KongConsumer
metadata:
  name: alice
  annotations: {konghq.com/tags: a/b}
