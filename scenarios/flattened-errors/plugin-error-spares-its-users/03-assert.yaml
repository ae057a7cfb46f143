apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- {apiVersion: reconform.test/v1alpha1, kind: Kong, name: kong, ref: kong}
assertAll:
- celExpr: >-
    'zoe' in kong.status.names.consumers
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: no-innocent-is-blamed}
status: {verdict: Holds}
