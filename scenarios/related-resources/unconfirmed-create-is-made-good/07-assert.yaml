apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- {apiVersion: example.com/v1, kind: CronTab, name: nightly, ref: copy}
assertAll:
- celExpr: >-
    !('tier' in copy.metadata.labels)
