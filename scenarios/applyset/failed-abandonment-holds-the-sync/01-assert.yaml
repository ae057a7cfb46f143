apiVersion: reconform.test/v1alpha1
kind: Fault
metadata: {name: refuse}
status: {hasFired: true}
---
apiVersion: configsync.gke.io/v1beta1
kind: RepoSync
metadata:
  name: team
  finalizers: [configsync.gke.io/reconciler]
