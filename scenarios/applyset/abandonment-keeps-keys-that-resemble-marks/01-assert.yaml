apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- {apiVersion: v1, kind: ConfigMap, name: settings, ref: settings}
assertAll:
- celExpr: >-
    settings.metadata.labels == {'app.kubernetes.io/managed-by': 'Helm', 'example.test/moved-from': 'configmanagement.gke.io'}
