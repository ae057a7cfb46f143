apiVersion: reconform.test/v1alpha1
kind: Controller
metadata: {name: team}
spec: {state: Stopped}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
  labels: {app.kubernetes.io/managed-by: Helm, example.test/moved-from: configmanagement.gke.io}
---
apiVersion: reconform.test/v1alpha1
kind: Write
metadata: {name: delete}
spec:
  requests:
  - {verb: delete, object: {apiVersion: configsync.gke.io/v1beta1, kind: RepoSync, metadata: {name: team}}}
---
apiVersion: reconform.test/v1alpha1
kind: Controller
metadata: {name: team}
spec: {state: Running}
