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
  - name: widget.yaml
    objects: [{apiVersion: "{{ .Namespace }}.example.test/v1", kind: Widget, metadata: {name: gear}}]
