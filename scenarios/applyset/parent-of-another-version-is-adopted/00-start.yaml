apiVersion: configsync.gke.io/v1beta1
kind: RepoSync
metadata:
  name: team
  annotations: {applyset.kubernetes.io/tooling: configsync.gke.io/v0}
spec: {sourceFormat: unstructured, sourceType: git, git: {repo: local, auth: none}}
---
apiVersion: kuttl.dev/v1beta1
kind: TestStep
apply: [../fixture-team-source.yaml]
assert: [../fixture-team-synced.yaml]
