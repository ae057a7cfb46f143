apiVersion: reconform.test/v1alpha1
kind: Source
metadata: {name: rival}
spec:
  revision: c2
  files:
  - name: rival-anchor.yaml
    objects: [{apiVersion: v1, kind: ConfigMap, metadata: {name: rival-anchor}}]
  - name: settings.yaml
    objects: [{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {owner: rival}}]
  - name: anchor.yaml
    objects: [{apiVersion: v1, kind: ConfigMap, metadata: {name: anchor}}]
