apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- {apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, name: shop, ref: shop}
- {apiVersion: reconform.test/v1alpha1, kind: Kong, name: kong, ref: kong}
assertAll:
- celExpr: shop.status.parents[0].conditions.exists(c, c.type == 'Programmed' && c.status == 'True')
- celExpr: size(kong.status.entities.routes) == 3 && kong.status.entities.routes.all(r, r.hosts == ['shop.example'])
- celExpr: kong.status.entities.routes.exists(r, r.paths == ['~/pay$'] && r.methods == ['POST'])
- celExpr: >-
    kong.status.entities.routes.exists(r, r.paths == ['~/item/[0-9]+'] && r.headers == {'x-tier': ['gold']})
- celExpr: >-
    kong.status.entities.routes.exists(r, '/cart/' in r.paths && r.headers == {'x-app': ['~*v[12]']})
- celExpr: kong.status.entities.targets.exists(t, t.target == '192.0.2.20:8080' && t.weight == 90)
- celExpr: kong.status.entities.targets.exists(t, t.target == '192.0.2.21:8080' && t.weight == 10)
- celExpr: size(kong.status.entities.plugins) == 0
