apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: "widgets.{{ .Namespace }}.example.test"}
spec:
  group: "{{ .Namespace }}.example.test"
  scope: Namespaced
  names: {kind: Widget, plural: widgets}
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
---
apiVersion: reconform.test/v1alpha1
kind: Source
metadata: {name: platform}
spec:
  revision: c1
  files:
  - name: settings.yaml
    objects: [{apiVersion: v1, kind: ConfigMap, metadata: {name: settings, namespace: "{{ .Namespace }}-missing"}}]
  - name: widget.yaml
    objects: [{apiVersion: "{{ .Namespace }}.example.test/v1", kind: Widget, metadata: {name: gear, namespace: "{{ .Namespace }}"}}]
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
