apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: one-entry}
spec:
  objects: {apiVersion: configsync.gke.io/v1beta1, kind: RepoSync, name: rival}
  always: >-
    size(object.?status.?sync.?errors.orValue([]).filter(e,
      e.code == '1060' && e.errorResources.exists(r, r.name == 'settings'))) <= 1
---
apiVersion: kuttl.dev/v1beta1
kind: TestStep
apply: [../fixture-rival.yaml]
assert: [../fixture-rival-refused.yaml]
