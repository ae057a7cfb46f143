apiVersion: configsync.gke.io/v1beta1
kind: RepoSync
metadata: {name: rival}
status: {lastSyncedCommit: c1}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: settings}
data: {owner: rival}
---
apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- {apiVersion: configsync.gke.io/v1beta1, kind: RepoSync, name: rival, ref: rival}
assertAll:
- celExpr: >-
    !has(rival.status.sync.errors) || size(rival.status.sync.errors) == 0
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: recreated}
status: {verdict: Holds}
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: not-taken}
status: {verdict: Holds}
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: owner-reports-nothing}
status: {verdict: Holds}
