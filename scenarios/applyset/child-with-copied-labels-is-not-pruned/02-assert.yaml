apiVersion: configsync.gke.io/v1beta1
kind: RepoSync
metadata: {name: team}
status: {lastSyncedCommit: c2}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: child}
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: child-untouched}
status: {verdict: Holds}
