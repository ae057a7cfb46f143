apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- {apiVersion: example.com/v1, kind: CronTab, name: nightly, ref: copy}
assertAll:
- celExpr: "size(copy.metadata.labels) > 0"
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: never-deleted}
status: {verdict: Holds}
