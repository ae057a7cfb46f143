apiVersion: configsync.gke.io/v1beta1
kind: RepoSync
metadata: {name: team}
status: {lastSyncedCommit: c1}
---
apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- {apiVersion: configsync.gke.io/v1beta1, kind: RepoSync, name: team, ref: team}
assertAll:
- celExpr: >-
    [team.status.source, team.status.sync].exists(stage, stage.commit == 'c2' && has(stage.errors) &&
      stage.errors.exists(e, e.errorResources.exists(r, r.name == 'stowaway')))
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: never-created}
status: {verdict: Holds}
