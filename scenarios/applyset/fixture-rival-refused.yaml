apiVersion: configsync.gke.io/v1beta1
kind: RepoSync
metadata: {name: rival}
status:
  sync:
    commit: c1
    errors: [{code: "1060", errorResources: [{name: settings}]}]
---
apiVersion: v1
kind: ConfigMap
metadata: {name: rival-anchor}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: settings}
data: {owner: team}
