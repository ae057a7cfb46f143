apiVersion: configsync.gke.io/v1beta1
kind: RepoSync
metadata: {name: team}
status:
  sync:
    commit: c2
    errors: [{code: "1060", errorResources: [{name: foreign}]}]
---
apiVersion: v1
kind: ConfigMap
metadata: {name: foreign}
data: {owner: rival}
