apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- {apiVersion: configsync.gke.io/v1beta1, kind: RepoSync, name: team, ref: team}
assertAll:
- celExpr: >-
    ['1058', '1069'].all(code, team.status.source.errors.exists(e, e.code == code))
