apiVersion: reconform.test/v1alpha1
kind: Fault
metadata: {name: stale}
status: {fired: 3}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: settings}
data: {owner: team}
---
apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- {apiVersion: configsync.gke.io/v1beta1, kind: RepoSync, name: team, ref: team}
assertAll:
- celExpr: >-
    !has(team.status.sync.errors) || size(team.status.sync.errors) == 0
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: no-dispute}
status: {verdict: Holds}
