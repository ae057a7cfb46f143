apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: never-deleted}
spec:
  objects: {apiVersion: v1, kind: ConfigMap, name: settings}
  never: deleted
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: no-error}
spec:
  objects: {apiVersion: configsync.gke.io/v1beta1, kind: RepoSync, name: team}
  always: size(object.?status.?sync.?errors.orValue([])) == 0
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
  labels: {applyset.kubernetes.io/part-of: applyset-kdySOVBWs584aaOTmku9Ul1xDuN7LXBjs-R96jQcisk-v1}
