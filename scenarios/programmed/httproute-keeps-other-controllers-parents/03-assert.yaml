apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- {apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, name: shop, ref: shop}
assertAll:
- celExpr: size(shop.status.parents) == 3 && !shop.status.parents.exists(p, p.parentRef.name == 'kong')
