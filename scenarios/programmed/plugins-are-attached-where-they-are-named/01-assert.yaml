apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: shop}
status: {loadBalancer: {ingress: [{ip: 192.0.2.10}]}}
---
apiVersion: configuration.konghq.com/v1
kind: KongConsumer
metadata: {name: alice}
status:
  conditions:
  - {type: Programmed, status: "True", reason: Programmed}
---
apiVersion: reconform.test/v1alpha1
kind: Kong
metadata: {name: kong}
status:
  names:
    plugins: [cors, key-auth, rate-limiting]
---
apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- {apiVersion: reconform.test/v1alpha1, kind: Kong, name: kong, ref: kong}
assertAll:
- celExpr: kong.status.entities.plugins.exists(p, p.name == 'cors' && p.route != null && p.enabled && p.config.max_age == 60)
- celExpr: kong.status.entities.plugins.exists(p, p.name == 'key-auth' && p.service != null && !p.enabled)
- celExpr: kong.status.entities.plugins.exists(p, p.name == 'rate-limiting' && p.consumer != null && p.config.minute == 7)
