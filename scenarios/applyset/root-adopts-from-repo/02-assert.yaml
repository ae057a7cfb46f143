apiVersion: configsync.gke.io/v1beta1
kind: RepoSync
metadata: {name: team}
status: {lastSyncedCommit: c2}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: settings}
data: {owner: platform}
---
apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- {apiVersion: configsync.gke.io/v1beta1, kind: RepoSync, name: team, ref: team}
assertAll:
- celExpr: >-
    !has(team.status.sync.errors) || size(team.status.sync.errors) == 0
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: never-deleted}
status: {verdict: Holds}
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: not-taken-back}
status: {verdict: Holds}
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: root-reports-nothing}
status: {verdict: Holds}
