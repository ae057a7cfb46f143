apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- {apiVersion: configsync.gke.io/v1beta1, kind: RootSync, namespace: config-management-system, name: "{{ .Namespace }}", ref: root}
assertAll:
- celExpr: root.status.sync.errors.exists(e, e.code == '1060' && e.errorMessage.contains('applyset-other-v1'))
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: untouched}
status: {verdict: Holds}
