apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- {apiVersion: configsync.gke.io/v1beta1, kind: RepoSync, name: team, ref: team}
- {apiVersion: v1, kind: ConfigMap, name: anchor, ref: anchor}
assertAll:
- celExpr: team.metadata.labels['applyset.kubernetes.io/id'] == anchor.metadata.labels['applyset.kubernetes.io/part-of']
- celExpr: team.metadata.annotations['applyset.kubernetes.io/tooling'].matches('^.+/[^/]+$')
