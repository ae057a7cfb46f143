apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: no-members}
spec:
  objects: {apiVersion: v1, kind: ConfigMap}
  never: object.metadata.name in ['anchor', 'settings']
---
apiVersion: configsync.gke.io/v1beta1
kind: RepoSync
metadata:
  name: team
  annotations: {applyset.kubernetes.io/tooling: configsync.gke.io}
spec: {sourceFormat: unstructured, sourceType: git, git: {repo: local, auth: none}}
---
apiVersion: kuttl.dev/v1beta1
kind: TestStep
apply: [../fixture-team-source.yaml]
