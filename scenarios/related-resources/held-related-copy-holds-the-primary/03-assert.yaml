apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- {apiVersion: v1, kind: ConfigMap, name: tuning, ref: tuning}
- {apiVersion: example.com/v1, kind: CronTab, name: nightly, ref: nightly}
assertAll:
- celExpr: has(tuning.metadata.deletionTimestamp) && !has(nightly.metadata.deletionTimestamp)
