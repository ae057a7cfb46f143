apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- {apiVersion: v1, kind: ConfigMap, name: summary, ref: summary}
assertAll:
- celExpr: "!has(summary.metadata.finalizers) && !has(summary.metadata.deletionTimestamp)"
---
apiVersion: v1
kind: Secret
metadata: {name: admin}
data: {password: c3dvcmRmaXNo} # swordfish
