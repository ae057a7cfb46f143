# This Kong's router cannot match a query.
apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- {apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, name: query, ref: query}
- {apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, name: filtered, ref: filtered}
- {apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, name: backend, ref: backend}
- {apiVersion: reconform.test/v1alpha1, kind: Kong, name: kong, ref: kong}
assertAll:
- celExpr: query.status.parents[0].conditions.exists(c, c.type == 'Programmed' && c.status == 'False')
- celExpr: >-
    [filtered, backend].all(route, route.status.parents[0].conditions.exists(c, c.type == 'Programmed' &&
    c.status == 'False') || kong.status.entities.plugins.exists(p, 'k8s-name:' + route.metadata.name in p.tags))
