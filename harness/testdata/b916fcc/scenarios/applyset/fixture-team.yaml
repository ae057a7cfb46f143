# The RepoSync "team" at its first commit. The anchor stays in every commit, so that the kind never leaves the set and
# there is always a member to compare with.
apiVersion: reconform.test/v1alpha1
kind: Source
metadata: {name: team}
spec:
  revision: c1
  files:
  - name: anchor.yaml
    objects: [{apiVersion: v1, kind: ConfigMap, metadata: {name: anchor}}]
  - name: settings.yaml
    objects: [{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {owner: team}}]
---
apiVersion: configsync.gke.io/v1beta1
kind: RepoSync
metadata: {name: team}
spec: {sourceFormat: unstructured, sourceType: git, git: {repo: local, auth: none}}
---
apiVersion: reconform.test/v1alpha1
kind: Controller
metadata: {name: team}
spec: {profile: applyset}
