apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- {apiVersion: v1, kind: ConfigMap, name: summary, ref: summary}
assertAll:
- celExpr: "!has(summary.metadata.finalizers) && !has(summary.metadata.deletionTimestamp)"
