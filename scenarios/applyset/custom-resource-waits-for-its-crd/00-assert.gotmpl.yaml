apiVersion: reconform.test/v1alpha1
kind: Fault
metadata: {name: refuse}
status: {hasFired: true}
---
apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- {apiVersion: configsync.gke.io/v1beta1, kind: RootSync, namespace: config-management-system, name: "{{ .Namespace }}", ref: root}
assertAll:
- celExpr: size(root.status.sync.errors) > 0 && root.status.sync.errors.all(e, e.code == '2009')
