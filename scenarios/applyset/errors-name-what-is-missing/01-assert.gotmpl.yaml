apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- {apiVersion: configsync.gke.io/v1beta1, kind: RootSync, namespace: config-management-system, name: "{{ .Namespace }}", ref: root}
assertAll:
- celExpr: root.status.sync.errors.exists(e, e.errorMessage.contains('gear') && e.errorMessage.contains('Widget'))
