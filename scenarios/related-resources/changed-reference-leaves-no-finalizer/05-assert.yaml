apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- {apiVersion: v1, kind: ConfigMap, name: tuning, ref: tuning}
- {apiVersion: v1, kind: ConfigMap, name: other, ref: other}
assertAll:
- celExpr: "!has(tuning.metadata.finalizers) && !has(tuning.metadata.deletionTimestamp)"
- celExpr: "!has(other.metadata.finalizers) && !has(other.metadata.deletionTimestamp)"
