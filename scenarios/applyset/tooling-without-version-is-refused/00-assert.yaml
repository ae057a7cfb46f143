apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- {apiVersion: configsync.gke.io/v1beta1, kind: RepoSync, name: team, ref: team}
assertAll:
- celExpr: >-
    team.status.conditions.exists(c, c.type == 'Stalled' && c.status == 'True' &&
      c.message.contains('RepoSync applyset owned by configsync.gke.io') &&
      c.message.contains('remove the applyset.kubernetes.io/tooling annotation'))
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: no-members}
status: {verdict: Holds}
