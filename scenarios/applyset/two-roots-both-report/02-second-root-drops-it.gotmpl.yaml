apiVersion: reconform.test/v1alpha1
kind: Source
metadata: {name: security}
spec:
  revision: c2
  files:
  - name: security-anchor.yaml
    objects: [{apiVersion: v1, kind: ConfigMap, metadata: {name: security-anchor, namespace: "{{ .Namespace }}"}}]
