apiVersion: reconform.test/v1alpha1
kind: Kong
metadata: {name: kong}
status:
  names:
    targets: []
    plugins: [request-termination, request-termination, request-termination]
---
apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- {apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, name: kind, ref: kind}
- {apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, name: group, ref: group}
- {apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, name: away, ref: away}
- {apiVersion: reconform.test/v1alpha1, kind: Kong, name: kong, ref: kong}
assertAll:
- celExpr: >-
    [kind, group].all(route, route.status.parents[0].conditions.exists(c, c.type == 'ResolvedRefs' && c.status == 'False' &&
    c.reason == 'InvalidKind'))
- celExpr: >-
    away.status.parents[0].conditions.exists(c, c.type == 'ResolvedRefs' && c.status == 'False' &&
    c.reason == 'RefNotPermitted')
- celExpr: kong.status.entities.plugins.all(p, p.config.status_code == 500)
