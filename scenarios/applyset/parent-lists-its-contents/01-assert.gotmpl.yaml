apiVersion: configsync.gke.io/v1beta1
kind: RootSync
metadata:
  name: "{{ .Namespace }}-platform"
  namespace: config-management-system
  annotations:
    applyset.kubernetes.io/additional-namespaces: "{{ .Namespace }}"
    applyset.kubernetes.io/contains-group-kinds: ConfigMap
    applyset.kubernetes.io/inventory: ConfigMap/platform-anchor.{{ .Namespace }}
status: {lastSyncedCommit: c2}
