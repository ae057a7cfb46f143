apiVersion: kuttl.dev/v1beta1
kind: TestStep
delete:
- {apiVersion: reconform.test/v1alpha1, kind: Invariant, name: no-members}
assert: [../fixture-team-synced.yaml]
---
apiVersion: configsync.gke.io/v1beta1
kind: RepoSync
metadata:
  name: team
  annotations: {applyset.kubernetes.io/tooling: null}
