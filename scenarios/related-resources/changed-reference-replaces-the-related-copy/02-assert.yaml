apiVersion: v1
kind: Secret
metadata: {name: new}
---
apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- {apiVersion: v1, kind: ConfigMap, name: old, ref: old}
assertAll:
- celExpr: >-
    !has(old.metadata.finalizers)
