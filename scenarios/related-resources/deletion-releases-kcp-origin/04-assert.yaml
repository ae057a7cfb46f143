apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- {apiVersion: v1, kind: ConfigMap, name: tuning, ref: tuning}
assertAll:
- celExpr: "!has(tuning.metadata.finalizers) && !has(tuning.metadata.deletionTimestamp)"
