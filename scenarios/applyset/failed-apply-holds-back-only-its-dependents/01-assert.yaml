apiVersion: v1
kind: ConfigMap
metadata: {name: settings}
data: {owner: changed}
---
apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- {apiVersion: configsync.gke.io/v1beta1, kind: RepoSync, name: team, ref: team}
assertAll:
- celExpr: team.status.lastSyncedCommit == 'c1' && team.status.sync.commit == 'c2'
- celExpr: team.status.sync.errors.exists(e, e.code == '2009' && e.errorMessage.contains('schema'))
- celExpr: team.status.conditions.exists(c, c.type == 'Syncing' && c.status == 'False')
