# Only the last two are Gateways of the subject.
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: shop}
spec:
  parentRefs:
  - {name: mesh}
  - {name: missing}
  - {name: classless}
  - {name: kong, group: "", kind: Service}
  - {name: kong, namespace: elsewhere}
  - {name: kong, namespace: "{{ .Namespace }}"}
  - {name: edge}
