apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: never-deleted}
spec:
  objects: {apiVersion: v1, kind: ConfigMap, name: settings}
  never: deleted
---
apiVersion: reconform.test/v1alpha1
kind: Fault
metadata: {name: hold}
spec:
  match: {verbs: [delete], resource: configmaps, name: settings}
  action: Hold
---
apiVersion: reconform.test/v1alpha1
kind: Source
metadata: {name: team}
spec:
  revision: c2
  files:
  - name: anchor.yaml
    objects: [{apiVersion: v1, kind: ConfigMap, metadata: {name: anchor}}]
