apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- {apiVersion: reconform.test/v1alpha1, kind: Kong, name: kong, ref: kong}
assertAll:
- celExpr: kong.status.entities.services.map(e, e.retries == 3 && 'k8s-kind:HTTPRoute' in e.tags) == [true]
- celExpr: kong.status.entities.upstreams.map(e, 'k8s-kind:HTTPRoute' in e.tags) == [true]
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: no-innocent-is-blamed}
status: {verdict: Holds}
