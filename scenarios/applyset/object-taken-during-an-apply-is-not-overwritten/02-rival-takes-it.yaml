apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
  labels: {applyset.kubernetes.io/part-of: applyset-other-v1}
  annotations: {configsync.gke.io/manager: ":root_other", config.k8s.io/owning-inventory: config-management-system_other}
data: {owner: other}
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: stays-the-rivals}
spec:
  objects: {apiVersion: v1, kind: ConfigMap, name: settings}
  always: object.data.owner == 'other'
