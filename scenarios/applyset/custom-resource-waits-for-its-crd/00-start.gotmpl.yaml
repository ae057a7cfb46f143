apiVersion: reconform.test/v1alpha1
kind: Fault
metadata: {name: refuse}
spec:
  match: {verbs: [create, patch], resource: customresourcedefinitions}
  action: Respond
  status: 500
---
apiVersion: reconform.test/v1alpha1
kind: Source
metadata: {name: platform}
spec:
  revision: c1
  files:
  - name: a-widget.yaml
    objects: [{apiVersion: "{{ .Namespace }}.example.test/v1", kind: Widget, metadata: {name: gear, namespace: "{{ .Namespace }}"}}]
  - name: crd.yaml
    objects:
    - apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: "widgets.{{ .Namespace }}.example.test"}
      spec:
        group: "{{ .Namespace }}.example.test"
        scope: Namespaced
        names: {kind: Widget, plural: widgets}
        versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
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
