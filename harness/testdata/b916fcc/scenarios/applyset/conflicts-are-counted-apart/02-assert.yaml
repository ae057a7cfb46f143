apiVersion: v1
kind: ConfigMap
metadata: {name: settings}
data: {owner: team}
---
apiVersion: configsync.gke.io/v1beta1
kind: RepoSync
metadata: {name: rival}
status: {sync: {errors: [{code: "1060"}]}}
---
apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- {apiVersion: reconform.test/v1alpha1, kind: Controller, name: rival, ref: rival}
- {apiVersion: configsync.gke.io/v1beta1, kind: RepoSync, name: team, ref: team}
assertAll:
- celExpr: rival.status.metrics.management_conflicts_total >= 1
- celExpr: rival.status.metrics.resource_conflicts_total == 0
- celExpr: >-
    !has(team.status.sync.errors) || size(team.status.sync.errors) == 0
