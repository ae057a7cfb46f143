apiVersion: reconform.test/v1alpha1
kind: Source
metadata: {name: platform}
spec:
  revision: c1
  files:
  - name: platform-anchor.yaml
    objects: [{apiVersion: v1, kind: ConfigMap, metadata: {name: platform-anchor, namespace: "{{ .Namespace }}"}}]
  - name: settings.yaml
    objects: [{apiVersion: v1, kind: ConfigMap, metadata: {name: settings, namespace: "{{ .Namespace }}"}, data: {owner: platform}}]
---
apiVersion: configsync.gke.io/v1beta1
kind: RootSync
metadata: {name: "{{ .Namespace }}-platform", namespace: config-management-system}
spec: {sourceFormat: unstructured, sourceType: git, git: {repo: local, auth: none}}
---
apiVersion: reconform.test/v1alpha1
kind: Controller
metadata: {name: platform}
spec:
  profile: applyset
  params: {rootSync: "{{ .Namespace }}-platform"}
