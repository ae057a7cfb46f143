apiVersion: configsync.gke.io/v1beta1
kind: RootSync
metadata:
  name: "{{ .Namespace }}"
  namespace: config-management-system
status: {lastSyncedCommit: c1}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: settings}
data: {owner: platform}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: "{{ .Namespace }}"
  annotations: {configsync.gke.io/resource-id: "rbac.authorization.k8s.io_clusterrole_{{ .Namespace }}"}
---
apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- {apiVersion: reconform.test/v1alpha1, kind: Controller, name: platform, ref: platform}
assertAll:
- celExpr: platform.status.writes.all(w, w.code != 404)
