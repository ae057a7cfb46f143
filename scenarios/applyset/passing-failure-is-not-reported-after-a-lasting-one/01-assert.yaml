apiVersion: configsync.gke.io/v1beta1
kind: RepoSync
metadata: {name: team}
status:
  sync:
    commit: c2
    errors: [{code: "2008"}]
