apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: never-deleted}
spec:
  objects: {apiVersion: v1, kind: ConfigMap, name: settings}
  never: deleted
---
apiVersion: v1
kind: ConfigMap
metadata: {name: settings}
data: {owner: intruder, added: by-hand}
