apiVersion: configsync.gke.io/v1beta1
kind: RootSync
metadata:
  name: "{{ .Namespace }}-platform"
  namespace: config-management-system
  annotations:
    applyset.kubernetes.io/additional-namespaces: "{{ .Namespace }}"
    applyset.kubernetes.io/contains-group-kinds: ClusterRole.rbac.authorization.k8s.io,ConfigMap
    applyset.kubernetes.io/inventory: ClusterRole.rbac.authorization.k8s.io/{{ .Namespace }},ConfigMap/platform-anchor.{{ .Namespace }}
status: {lastSyncedCommit: c1}
