apiVersion: configsync.gke.io/v1beta1
kind: RepoSync
metadata: {name: team}
status: {lastSyncedCommit: c1}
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
- {apiVersion: v1, kind: ConfigMap, name: settings, ref: settings}
- {apiVersion: v1, kind: ConfigMap, name: anchor, ref: anchor}
assertAll:
- celExpr: >-
    !has(team.status.sync.errors) || size(team.status.sync.errors) == 0
- celExpr: settings.metadata.labels['applyset.kubernetes.io/part-of'] == anchor.metadata.labels['applyset.kubernetes.io/part-of']
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: recreated}
status: {verdict: Holds}
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: not-taken}
status: {verdict: Holds}
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: owner-reports-nothing}
status: {verdict: Holds}
