apiVersion: configsync.gke.io/v1beta1
kind: RepoSync
metadata: {name: team}
status:
  sync:
    commit: c2
    errors: [{code: "1060", errorResources: [{name: settings}]}]
---
apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- {apiVersion: configsync.gke.io/v1beta1, kind: RepoSync, name: team, ref: team}
assertAll:
- celExpr: >-
    team.status.sync.errors[0].errorMessage.contains(
      'detected a management conflict with the ":root_{{ .Namespace }}-platform" reconciler')
