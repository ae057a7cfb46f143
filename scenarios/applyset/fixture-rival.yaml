# A second RepoSync, which also declares "settings".
apiVersion: reconform.test/v1alpha1
kind: Source
metadata: {name: rival}
spec:
  revision: c1
  files:
  - name: rival-anchor.yaml
    objects: [{apiVersion: v1, kind: ConfigMap, metadata: {name: rival-anchor}}]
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
