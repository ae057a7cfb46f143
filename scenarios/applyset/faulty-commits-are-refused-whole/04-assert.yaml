apiVersion: configsync.gke.io/v1beta1
kind: RepoSync
metadata: {name: team}
status:
  lastSyncedCommit: c1
  source: {commit: c5, errors: [{code: "1058"}]}
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: untouched}
status: {verdict: Holds}
