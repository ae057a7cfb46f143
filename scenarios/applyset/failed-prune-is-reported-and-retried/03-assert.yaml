apiVersion: configsync.gke.io/v1beta1
kind: RepoSync
metadata: {name: team}
status: {lastSyncedCommit: c2}
---
apiVersion: kpt.dev/v1alpha1
kind: ResourceGroup
metadata: {name: team}
spec:
  resources: [{kind: ConfigMap, name: anchor}]
