apiVersion: configsync.gke.io/v1beta1
kind: RootSync
metadata: {name: "{{ .Namespace }}-platform", namespace: config-management-system}
status: {lastSyncedCommit: c1}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: settings}
data: {owner: platform}
