apiVersion: configsync.gke.io/v1beta1
kind: RepoSync
metadata:
  name: team
  finalizers: [example.test/hold]
