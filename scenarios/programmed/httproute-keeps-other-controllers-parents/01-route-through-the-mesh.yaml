apiVersion: reconform.test/v1alpha1
kind: Write
metadata: {name: mesh}
spec:
  requests:
  - verb: create
    object:
      apiVersion: gateway.networking.k8s.io/v1
      kind: HTTPRoute
      metadata: {name: shop}
      spec:
        parentRefs: [{name: mesh}]
        rules: [{backendRefs: [{name: web, port: 80}]}]
  - verb: patch
    subresource: status
    object:
      apiVersion: gateway.networking.k8s.io/v1
      kind: HTTPRoute
      metadata: {name: shop}
      status:
        parents:
        - parentRef: {name: mesh}
          controllerName: example.test/mesh
          conditions: &accepted [{type: Accepted, status: "True", reason: Accepted, message: "", lastTransitionTime: "2020-01-01T00:00:00Z"}]
        # Left from the time when that Gateway was the mesh's.
        - {parentRef: {name: edge}, controllerName: example.test/mesh, conditions: *accepted}
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: mesh-entries-stay}
spec:
  objects: {apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, name: shop}
  always: first.status.parents.all(p, p in object.status.parents)
