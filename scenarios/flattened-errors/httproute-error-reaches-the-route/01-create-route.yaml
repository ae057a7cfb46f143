apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: no-innocent-is-blamed}
spec:
  objects: {apiVersion: v1, kind: Event}
  never: >-
    object.reason == 'KongConfigurationApplyFailed' && object.involvedObject.kind != 'Pod' &&
    !(object.involvedObject.kind + '/' + object.involvedObject.name in ['HTTPRoute/shop'])
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: shop}
spec:
  parentRefs: [{name: kong}]
  rules:
  - backendRefs: [{name: web, port: 80}]
