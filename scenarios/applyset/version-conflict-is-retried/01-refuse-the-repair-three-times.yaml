apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: no-dispute}
spec:
  objects: {apiVersion: configsync.gke.io/v1beta1, kind: RepoSync, name: team}
  never: object.?status.?sync.?errors.orValue([]).exists(e, e.code == '1060')
---
apiVersion: reconform.test/v1alpha1
kind: Fault
metadata: {name: stale}
spec:
  match: {verbs: [patch, update], resource: configmaps, name: settings}
  action: Respond
  status: 409
  times: 3
---
apiVersion: v1
kind: ConfigMap
metadata: {name: settings}
data: {owner: intruder}
