apiVersion: configsync.gke.io/v1beta1
kind: RepoSync
metadata: {name: team}
status: {lastSyncedCommit: c3}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
  labels: {applyset.kubernetes.io/part-of: applyset-kdySOVBWs584aaOTmku9Ul1xDuN7LXBjs-R96jQcisk-v1}
---
apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- {apiVersion: v1, kind: ConfigMap, name: settings, ref: settings}
assertAll:
- celExpr: >-
    !('configsync.gke.io/manager' in settings.metadata.annotations)
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: never-deleted}
status: {verdict: Holds}
