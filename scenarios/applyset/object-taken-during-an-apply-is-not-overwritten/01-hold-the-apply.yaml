apiVersion: reconform.test/v1alpha1
kind: Fault
metadata: {name: hold}
spec:
  match: {verbs: [patch, update], resource: configmaps, name: settings}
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
  - name: settings.yaml
    objects: [{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {owner: changed}}]
