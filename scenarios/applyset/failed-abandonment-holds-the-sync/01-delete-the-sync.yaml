apiVersion: reconform.test/v1alpha1
kind: Fault
metadata: {name: refuse}
spec:
  match: {verbs: [patch, update], resource: configmaps, name: settings}
  action: Respond
  status: 500
---
apiVersion: reconform.test/v1alpha1
kind: Write
metadata: {name: delete}
spec:
  requests:
  - {verb: delete, object: {apiVersion: configsync.gke.io/v1beta1, kind: RepoSync, metadata: {name: team}}}
