apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: never-deleted}
spec:
  objects: {apiVersion: v1, kind: ConfigMap, name: settings}
  never: deleted
---
apiVersion: reconform.test/v1alpha1
kind: Controller
metadata: {name: team}
spec: {state: Stopped}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
  labels: {applyset.kubernetes.io/part-of: null}
---
apiVersion: reconform.test/v1alpha1
kind: Write
metadata: {name: delete}
spec:
  requests:
  - verb: delete
    object: {apiVersion: v1, kind: ConfigMap, metadata: {name: anchor}}
