apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- {apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, name: shop, ref: shop}
assertAll:
- celExpr: shop.status.parents[0].conditions.exists(c, c.type == 'Programmed' && c.status == 'True')
