apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: warned}
spec:
  objects: {apiVersion: v1, kind: Event}
  sometime: object.type == 'Warning' && object.involvedObject.kind == 'HTTPRoute' && object.involvedObject.name == 'shop'
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: shop}
spec:
  parentRefs: [{name: kong}]
  rules:
  - backendRefs: [{name: web, port: 80}]
