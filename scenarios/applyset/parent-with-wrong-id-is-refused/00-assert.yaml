apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- {apiVersion: configsync.gke.io/v1beta1, kind: RepoSync, name: team, ref: team}
assertAll:
- celExpr: team.status.conditions.exists(c, c.type == 'Stalled' && c.status == 'True')
---
apiVersion: configsync.gke.io/v1beta1
kind: RepoSync
metadata:
  name: team
  labels: {applyset.kubernetes.io/id: applyset-kdySOVBWs584aaOTmku9Ul1xDuN7LXBjs-R96jQcisk-v1}
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: no-members}
status: {verdict: Holds}
