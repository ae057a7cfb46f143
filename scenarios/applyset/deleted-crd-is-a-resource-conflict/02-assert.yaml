apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- {apiVersion: configsync.gke.io/v1beta1, kind: RepoSync, name: team, ref: team}
assertAll:
- celExpr: team.status.sync.errors.exists(e, e.code == '2008')
- celExpr: >-
    !team.status.sync.errors.exists(e, e.code == '1060')
