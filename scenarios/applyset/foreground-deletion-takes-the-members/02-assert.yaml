apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- {apiVersion: configsync.gke.io/v1beta1, kind: RepoSync, name: team, ref: team}
- {apiVersion: v1, kind: ConfigMap, name: settings, ref: settings}
assertAll:
- celExpr: has(team.metadata.deletionTimestamp)
- celExpr: has(settings.metadata.deletionTimestamp) && settings.metadata.finalizers == ['example.test/hold']
