apiVersion: reconform.test/v1alpha1
kind: Write
metadata: {name: delete}
spec:
  requests:
  - {verb: delete, object: {apiVersion: configsync.gke.io/v1beta1, kind: RepoSync, metadata: {name: team}}}
