apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: no-error}
spec:
  objects: {apiVersion: configsync.gke.io/v1beta1, kind: RepoSync, name: team}
  never: has(object.status.sync.errors)
---
apiVersion: reconform.test/v1alpha1
kind: Fault
metadata: {name: refuse}
spec:
  match: {verbs: [create, patch], resource: configmaps, name: anchor}
  action: Respond
  status: 500
  times: 1
---
apiVersion: reconform.test/v1alpha1
kind: Source
metadata: {name: team}
spec:
  revision: c3
  files:
  - name: anchor.yaml
    objects: [{apiVersion: v1, kind: ConfigMap, metadata: {name: anchor}}]
  - name: exported.yaml
    objects: [{apiVersion: v1, kind: ConfigMap, metadata: {name: exported, resourceVersion: "7"}}]
