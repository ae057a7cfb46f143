apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- {apiVersion: v1, kind: ConfigMap, name: settings, ref: settings}
assertAll:
- celExpr: >-
    !has(settings.metadata.labels) && !has(settings.metadata.annotations)
