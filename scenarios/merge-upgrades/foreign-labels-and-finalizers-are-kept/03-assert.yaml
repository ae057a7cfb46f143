apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- {apiVersion: v1, kind: ConfigMap, name: settings, ref: settings}
assertAll:
- celExpr: settings.metadata.labels.backup == 'daily' && !('tier' in settings.metadata.labels)
- celExpr: size(settings.metadata.finalizers) == 2
- celExpr: >-
    'example.test/kept' in settings.metadata.finalizers
- celExpr: >-
    'example.test/backup' in settings.metadata.finalizers
