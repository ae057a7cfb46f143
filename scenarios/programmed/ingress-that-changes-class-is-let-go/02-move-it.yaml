apiVersion: reconform.test/v1alpha1
kind: Write
metadata: {name: move}
spec:
  requests:
  - verb: patch
    object: {apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: shop}, spec: {ingressClassName: another}}
  - verb: patch
    subresource: status
    object:
      apiVersion: networking.k8s.io/v1
      kind: Ingress
      metadata: {name: shop}
      status: {loadBalancer: {ingress: [{ip: 192.0.2.99}]}}
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: new-address-stays}
spec:
  objects: {apiVersion: networking.k8s.io/v1, kind: Ingress, name: shop}
  always: >-
    object.status.loadBalancer.ingress == [{'ip': '192.0.2.99'}]
