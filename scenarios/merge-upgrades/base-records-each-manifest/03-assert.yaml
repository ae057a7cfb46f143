apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- {apiVersion: v1, kind: ConfigMap, name: settings, ref: settings}
assertAll:
- celExpr: settings.metadata.annotations['kudo.dev/last-applied-configuration'].contains('second-value')
- celExpr: >-
    !settings.metadata.annotations['kudo.dev/last-applied-configuration'].matches('first-value|foreign-value|last-applied')
