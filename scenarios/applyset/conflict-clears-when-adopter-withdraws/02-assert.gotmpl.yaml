apiVersion: configsync.gke.io/v1beta1
kind: RootSync
metadata: {name: "{{ .Namespace }}-platform", namespace: config-management-system}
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
- {apiVersion: configsync.gke.io/v1beta1, kind: RepoSync, name: team, ref: team}
assertAll:
- celExpr: >-
    !has(team.status.sync.errors) || size(team.status.sync.errors) == 0
