apiVersion: configsync.gke.io/v1beta1
kind: RepoSync
metadata:
  name: team
  annotations: {configsync.gke.io/deletion-propagation-policy: Foreground}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
  finalizers: [example.test/hold]
