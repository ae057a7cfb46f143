apiVersion: configsync.gke.io/v1beta1
kind: RootSync
metadata: {name: "{{ .Namespace }}", namespace: config-management-system}
status: {lastSyncedCommit: c1}
