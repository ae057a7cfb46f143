apiVersion: configsync.gke.io/v1beta1
kind: RootSync
metadata: {name: "{{ .Namespace }}-security", namespace: config-management-system}
status: {sync: {commit: c2}}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: settings}
data: {owner: platform}
---
apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- {apiVersion: configsync.gke.io/v1beta1, kind: RootSync, namespace: config-management-system, name: "{{ .Namespace }}-platform", ref: first}
assertAll:
- celExpr: >-
    !has(first.status.sync.errors) || size(first.status.sync.errors) == 0
