apiVersion: configsync.gke.io/v1beta1
kind: RepoSync
metadata: {name: team}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: settings}
