apiVersion: configuration.konghq.com/v1
kind: KongConsumer
metadata: {name: bob}
status:
  conditions:
  - {type: Programmed, status: "False", reason: Pending}
---
apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- {apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, name: blog, ref: blog}
assertAll:
- celExpr: blog.status.parents[0].conditions.exists(c, c.type == 'Programmed' && c.status == 'False' && c.reason == 'Pending')
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: consumer-stays}
status: {verdict: Holds}
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: route-stays}
status: {verdict: Holds}
