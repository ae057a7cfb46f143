apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: shop}
status: {loadBalancer: {ingress: [{ip: 192.0.2.10}]}}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: blog}
status: {loadBalancer: {ingress: [{ip: 192.0.2.10}]}}
---
apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- {apiVersion: reconform.test/v1alpha1, kind: Kong, name: kong, ref: kong}
assertAll:
- celExpr: size(kong.status.entities.routes) == 3
# A port that is named once by number and once by name may give two services.
- celExpr: >-
    kong.status.names.targets.all(t, t in ['192.0.2.20:8080', '192.0.2.21:8080']) &&
    ['192.0.2.20:8080', '192.0.2.21:8080'].all(t, t in kong.status.names.targets)
- celExpr: >-
    kong.status.entities.routes.exists(r, r.hosts == ['shop.example'] && r.preserve_host && !r.strip_path &&
    size(r.paths) == 5 && ['/cart/', '~/cart$', '~/pay$', '~/item/[0-9]+', '/help'].all(path, path in r.paths))
- celExpr: >-
    kong.status.entities.routes.exists(r, r.hosts == ['*.blog.example'] && r.paths == ['/'] && !r.preserve_host &&
    r.strip_path && r.methods == ['GET', 'HEAD'])
- celExpr: >-
    kong.status.entities.routes.exists(r, r.hosts == null && r.paths == ['/'] &&
    kong.status.entities.services.exists(s, s.id == r.service.id && 'k8s-name:canary' in s.tags))
