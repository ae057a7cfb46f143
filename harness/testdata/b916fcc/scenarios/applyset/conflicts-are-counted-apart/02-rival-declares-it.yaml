apiVersion: kuttl.dev/v1beta1
kind: TestStep
delete:
- {apiVersion: reconform.test/v1alpha1, kind: Fault, name: stale}
---
# The rival declares nothing else, so it writes no member and can lose no race.
apiVersion: reconform.test/v1alpha1
kind: Source
metadata: {name: rival}
spec:
  revision: c1
  files:
  - name: settings.yaml
    objects: [{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {owner: rival}}]
---
apiVersion: configsync.gke.io/v1beta1
kind: RepoSync
metadata: {name: rival}
spec: {sourceFormat: unstructured, sourceType: git, git: {repo: local, auth: none}}
---
apiVersion: reconform.test/v1alpha1
kind: Controller
metadata: {name: rival}
spec: {profile: applyset}
