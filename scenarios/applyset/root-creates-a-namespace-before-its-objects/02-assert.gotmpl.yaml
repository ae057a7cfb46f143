apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- {apiVersion: configsync.gke.io/v1beta1, kind: RootSync, namespace: config-management-system, name: "{{ .Namespace }}", ref: root}
assertAll:
- celExpr: root.status.source.commit == 'c2' && size(root.status.source.errors) == 1 && root.status.lastSyncedCommit == 'c1'
