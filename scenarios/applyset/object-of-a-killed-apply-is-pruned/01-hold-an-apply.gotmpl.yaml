apiVersion: reconform.test/v1alpha1
kind: Fault
metadata: {name: hold}
spec:
  match: {verbs: [create, patch], resource: configmaps, name: last}
  action: Hold
---
apiVersion: reconform.test/v1alpha1
kind: Source
metadata: {name: team}
spec:
  revision: c2
  files:
  - name: anchor.yaml
    objects: [{apiVersion: v1, kind: ConfigMap, metadata: {name: anchor}}]
  - name: extra.yaml
    objects: [{apiVersion: v1, kind: ConfigMap, metadata: {name: extra}}]
  - name: settings.yaml
    objects: [{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {owner: team}}]
  - name: last.yaml
    objects:
    - apiVersion: v1
      kind: ConfigMap
      metadata: {name: last, annotations: {config.kubernetes.io/depends-on: "/namespaces/{{ .Namespace }}/ConfigMap/extra"}}
