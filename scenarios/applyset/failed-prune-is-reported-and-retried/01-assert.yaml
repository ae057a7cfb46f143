apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- {apiVersion: configsync.gke.io/v1beta1, kind: RepoSync, name: team, ref: team}
- {apiVersion: kpt.dev/v1alpha1, kind: ResourceGroup, name: team, ref: inventory}
assertAll:
- celExpr: team.status.lastSyncedCommit == 'c1' && team.status.sync.errors.exists(e, e.errorMessage.contains('settings'))
- celExpr: inventory.spec.resources.exists(r, r.name == 'settings')
