apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- {apiVersion: v1, kind: ConfigMap, name: settings, ref: settings}
- {apiVersion: v1, kind: ConfigMap, name: based, ref: based}
assertAll:
- celExpr: >-
    settings.data == {'version': '2'} && based.data == {'version': '2'}
