apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: recreated}
spec:
  objects: {apiVersion: v1, kind: ConfigMap, name: settings}
  sometime: object.metadata.uid != first.metadata.uid
---
apiVersion: reconform.test/v1alpha1
kind: Source
metadata: {name: team}
spec:
  revision: c2
  files:
  - name: anchor.yaml
    objects: [{apiVersion: v1, kind: ConfigMap, metadata: {name: anchor}}]
