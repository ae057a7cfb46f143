apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: recreated}
spec:
  objects: {apiVersion: v1, kind: ConfigMap, name: settings}
  sometime: object.metadata.uid != first.metadata.uid
---
apiVersion: reconform.test/v1alpha1
kind: Write
metadata: {name: delete}
spec:
  requests:
  - verb: delete
    object: {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}}
