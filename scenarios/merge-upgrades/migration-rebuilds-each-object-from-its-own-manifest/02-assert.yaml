apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- {apiVersion: v1, kind: ConfigMap, name: settings, ref: settings}
- {apiVersion: v1, kind: ConfigMap, name: theirs, ref: theirs}
assertAll:
- celExpr: >-
    settings.data == {'mode': 'safe'} && theirs.data == {'mode': 'theirs'}
