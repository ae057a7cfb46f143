# The apply has written the CRD and the Widget when it gets stuck on "last".
apiVersion: reconform.test/v1alpha1
kind: Fault
metadata: {name: hold}
spec:
  match: {verbs: [create, patch], resource: configmaps, name: last}
  action: Hold
---
apiVersion: reconform.test/v1alpha1
kind: Source
metadata: {name: platform}
spec:
  revision: c2
  files:
  - name: platform-anchor.yaml
    objects: [{apiVersion: v1, kind: ConfigMap, metadata: {name: platform-anchor, namespace: "{{ .Namespace }}"}}]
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
  - name: widget.yaml
    objects: [{apiVersion: "{{ .Namespace }}.example.test/v1", kind: Widget, metadata: {name: gear, namespace: "{{ .Namespace }}"}}]
  - name: last.yaml
    objects:
    - apiVersion: v1
      kind: ConfigMap
      metadata:
        name: last
        namespace: "{{ .Namespace }}"
        annotations: {config.kubernetes.io/depends-on: "{{ .Namespace }}.example.test/namespaces/{{ .Namespace }}/Widget/gear"}
