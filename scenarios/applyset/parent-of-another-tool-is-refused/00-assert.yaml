apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- {apiVersion: configsync.gke.io/v1beta1, kind: RepoSync, name: team, ref: team}
assertAll:
- celExpr: team.status.conditions.exists(c, c.type == 'Stalled' && c.status == 'True' && c.reason == 'Error')
---
apiVersion: configsync.gke.io/v1beta1
kind: RepoSync
metadata:
  name: team
  annotations: {applyset.kubernetes.io/tooling: helm/v3}
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: no-members}
status: {verdict: Holds}
