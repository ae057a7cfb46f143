apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: not-taken}
spec:
  objects: {apiVersion: v1, kind: ConfigMap, name: settings}
  always: object.data.owner == 'team' || object.metadata.uid != first.metadata.uid
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: owner-reports-nothing}
spec:
  objects: {apiVersion: configsync.gke.io/v1beta1, kind: RepoSync, name: team}
  never: object.?status.?sync.?errors.orValue([]).exists(e, e.code == '1060')
---
apiVersion: kuttl.dev/v1beta1
kind: TestStep
apply: [../fixture-rival.yaml]
assert: [../fixture-rival-refused.yaml]
