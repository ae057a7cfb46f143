apiVersion: configsync.gke.io/v1beta1
kind: RepoSync
metadata: {name: team}
status: {lastSyncedCommit: c2}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: settings}
data: {owner: team}
---
apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- {apiVersion: v1, kind: ConfigMap, name: settings, ref: settings}
assertAll:
- celExpr: >-
    !has(settings.metadata.labels) || !('applyset.kubernetes.io/part-of' in settings.metadata.labels)
