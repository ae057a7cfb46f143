apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: recreated}
spec:
  objects: {apiVersion: v1, kind: ConfigMap, name: settings}
  sometime: object.metadata.uid != first.metadata.uid
---
apiVersion: reconform.test/v1alpha1
kind: Source
metadata: {name: platform}
spec:
  revision: c2
  files:
  - name: platform-anchor.yaml
    objects: [{apiVersion: v1, kind: ConfigMap, metadata: {name: platform-anchor, namespace: "{{ .Namespace }}"}}]
