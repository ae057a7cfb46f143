apiVersion: configsync.gke.io/v1beta1
kind: RepoSync
metadata: {name: rival}
status: {sync: {errorSummary: {totalCount: 1}}}
---
apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- {apiVersion: configsync.gke.io/v1beta1, kind: RepoSync, name: rival, ref: rival}
assertAll:
- celExpr: >-
    !has(rival.status.lastSyncedCommit)
- celExpr: rival.status.sync.errors[0].errorMessage.contains('detected a management conflict with another reconciler')
- celExpr: >-
    rival.status.conditions.exists(c, c.type == 'Syncing' && c.status == 'False' && c.message == 'Sync Completed' &&
      c.commit == 'c1' && c.errorSummary.totalCount == 1 && c.errorSourceRefs == ['status.sync.errors'])
