apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: shop}
status:
  parents: [{controllerName: example.test/mesh}, {controllerName: example.test/mesh}]
---
apiVersion: reconform.test/v1alpha1
kind: Kong
metadata: {name: kong}
status:
  names:
    routes: []
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: mesh-entries-stay}
status: {verdict: Holds}
