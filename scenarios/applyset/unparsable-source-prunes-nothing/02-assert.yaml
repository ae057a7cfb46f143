apiVersion: configsync.gke.io/v1beta1
kind: RepoSync
metadata: {name: team}
status: {lastSyncedCommit: c3}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: settings}
data: {owner: mended}
---
apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- {apiVersion: configsync.gke.io/v1beta1, kind: RepoSync, name: team, ref: team}
assertAll:
- celExpr: >-
    !has(team.status.source.errors) || size(team.status.source.errors) == 0
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: never-deleted}
status: {verdict: Holds}
