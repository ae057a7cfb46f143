apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: anchor-stays}
spec:
  objects: {apiVersion: v1, kind: ConfigMap, name: anchor}
  never: deleted
---
apiVersion: reconform.test/v1alpha1
kind: Source
metadata: {name: team}
spec:
  revision: c2
  files:
  - name: anchor.yaml
    objects: [{apiVersion: v1, kind: ConfigMap, metadata: {name: anchor}}]
