apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
  labels: {applyset.kubernetes.io/part-of: applyset-other-v1}
data: {owner: kubectl}
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: untouched}
spec:
  objects: {apiVersion: v1, kind: ConfigMap, name: settings}
  always: >-
    !deleted && object == first
---
apiVersion: reconform.test/v1alpha1
kind: Source
metadata: {name: platform}
spec:
  revision: c1
  files:
  - name: settings.yaml
    objects: [{apiVersion: v1, kind: ConfigMap, metadata: {name: settings, namespace: "{{ .Namespace }}"}, data: {owner: platform}}]
---
apiVersion: configsync.gke.io/v1beta1
kind: RootSync
metadata:
  name: "{{ .Namespace }}"
  namespace: config-management-system
spec: {sourceFormat: unstructured, sourceType: git, git: {repo: local, auth: none}}
---
apiVersion: reconform.test/v1alpha1
kind: Controller
metadata: {name: platform}
spec:
  profile: applyset
  params: {rootSync: "{{ .Namespace }}"}
