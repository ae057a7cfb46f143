apiVersion: reconform.test/v1alpha1
kind: Fault
metadata: {name: refuse}
spec:
  match: {verbs: [create, patch], resource: configmaps, name: schema}
  action: Respond
  status: 500
---
apiVersion: reconform.test/v1alpha1
kind: Source
metadata: {name: team}
spec:
  revision: c2
  files:
  - name: anchor.yaml
    objects: [{apiVersion: v1, kind: ConfigMap, metadata: {name: anchor}}]
  - name: schema.yaml
    objects: [{apiVersion: v1, kind: ConfigMap, metadata: {name: schema}}]
  - name: settings.yaml
    objects: [{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {owner: changed}}]
  - name: app.yaml
    objects:
    - apiVersion: v1
      kind: ConfigMap
      metadata: {name: app, annotations: {config.kubernetes.io/depends-on: "/namespaces/{{ .Namespace }}/ConfigMap/schema"}}
