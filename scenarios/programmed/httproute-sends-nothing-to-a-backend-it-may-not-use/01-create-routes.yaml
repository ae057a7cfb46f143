apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: kind}
spec:
  parentRefs: [{name: kong}]
  rules: [{backendRefs: [{name: web, port: 80, kind: Bucket}]}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: group}
spec:
  parentRefs: [{name: kong}]
  rules: [{backendRefs: [{name: web, port: 80, group: example.test, kind: Service}]}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: away}
spec:
  parentRefs: [{name: kong}]
  rules: [{matches: [], backendRefs: [{name: web, port: 80, namespace: elsewhere}]}]
