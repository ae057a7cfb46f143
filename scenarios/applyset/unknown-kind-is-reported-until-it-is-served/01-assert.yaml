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
- celExpr: team.status.lastSyncedCommit == 'c1'
- celExpr: >-
    [team.status.source, team.status.sync].exists(stage, has(stage.errors) && stage.errors.map(e, e.code) == ['1021'])
