apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: first-reports}
spec:
  objects: {apiVersion: configsync.gke.io/v1beta1, kind: RootSync, namespace: config-management-system, name: "{{ .Namespace }}-platform"}
  sometime: object.?status.?sync.?errors.orValue([]).exists(e, e.code == '1060')
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: second-reports}
spec:
  objects: {apiVersion: configsync.gke.io/v1beta1, kind: RootSync, namespace: config-management-system, name: "{{ .Namespace }}-security"}
  sometime: object.?status.?sync.?errors.orValue([]).exists(e, e.code == '1060')
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: flips-back}
spec:
  objects: {apiVersion: v1, kind: ConfigMap, name: settings}
  sometime: previous.data.owner == 'security' && object.data.owner == 'platform'
---
apiVersion: reconform.test/v1alpha1
kind: Source
metadata: {name: security}
spec:
  revision: c1
  files:
  - name: security-anchor.yaml
    objects: [{apiVersion: v1, kind: ConfigMap, metadata: {name: security-anchor, namespace: "{{ .Namespace }}"}}]
  - name: settings.yaml
    objects: [{apiVersion: v1, kind: ConfigMap, metadata: {name: settings, namespace: "{{ .Namespace }}"}, data: {owner: security}}]
---
apiVersion: configsync.gke.io/v1beta1
kind: RootSync
metadata: {name: "{{ .Namespace }}-security", namespace: config-management-system}
spec: {sourceFormat: unstructured, sourceType: git, git: {repo: local, auth: none}}
---
apiVersion: reconform.test/v1alpha1
kind: Controller
metadata: {name: security}
spec:
  profile: applyset
  params: {rootSync: "{{ .Namespace }}-security"}
