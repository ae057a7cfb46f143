apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- {apiVersion: v1, kind: ConfigMap, name: exported, ref: exported}
- {apiVersion: merge.reconform.test/v1, kind: Widget, name: large, ref: large}
assertAll:
- celExpr: >-
    !exported.metadata.annotations['kudo.dev/last-applied-configuration'].contains('elsewhere')
- celExpr: size(large.spec.parts[0]) == 270000
