apiVersion: configsync.gke.io/v1beta1
kind: RepoSync
metadata: {name: team}
status: {lastSyncedCommit: c2}
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: never-deleted}
status: {verdict: Holds}
