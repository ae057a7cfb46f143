apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- {apiVersion: configsync.gke.io/v1beta1, kind: RepoSync, name: team, ref: team}
assertAll:
- celExpr: >-
    ['example.test/hold', 'configsync.gke.io/reconciler'].all(f, f in team.metadata.finalizers)
