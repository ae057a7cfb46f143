apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- {apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, name: shop, ref: shop}
assertAll:
- celExpr: size(shop.status.parents) == 4
- celExpr: >-
    ['kong', 'edge'].all(name, shop.status.parents.exists(p, p.parentRef.name == name &&
    p.conditions.exists(c, c.type == 'Programmed' && c.status == 'True')))
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: mesh-entries-stay}
status: {verdict: Holds}
