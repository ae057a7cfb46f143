apiVersion: configsync.gke.io/v1beta1
kind: RepoSync
metadata: {name: team}
status: {lastSyncedCommit: c3}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: exported}
---
apiVersion: reconform.test/v1alpha1
kind: Fault
metadata: {name: refuse}
status: {hasFired: true}
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: no-error}
status: {verdict: Holds}
