apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: shop}
status: {loadBalancer: {ingress: [{ip: 192.0.2.10}]}}
---
apiVersion: reconform.test/v1alpha1
kind: Kong
metadata: {name: kong}
status:
  names:
    targets: ["192.0.2.20:8080", "legacy.example:80"]
---
apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- {apiVersion: reconform.test/v1alpha1, kind: Kong, name: kong, ref: kong}
assertAll:
- celExpr: kong.status.entities.services.exists(s, s.retries == 2 && s.read_timeout == 1500 && s.path == '/v1')
- celExpr: kong.status.entities.upstreams.exists(u, u.host_header == 'web.example')
