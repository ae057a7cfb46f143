apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- {apiVersion: configsync.gke.io/v1beta1, kind: RepoSync, name: team, ref: team}
assertAll:
- celExpr: team.metadata.annotations['applyset.kubernetes.io/tooling'].startsWith('configsync.gke.io/')
- celExpr: team.metadata.annotations['applyset.kubernetes.io/tooling'] != 'configsync.gke.io/v0'
