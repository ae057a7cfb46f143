apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: recreated}
spec:
  objects: {apiVersion: "{{ .Namespace }}.example.test/v1", kind: Widget, name: gear}
  sometime: object.metadata.uid != first.metadata.uid
---
apiVersion: reconform.test/v1alpha1
kind: Write
metadata: {name: delete}
spec:
  requests:
  - verb: delete
    object: {apiVersion: "{{ .Namespace }}.example.test/v1", kind: Widget, metadata: {name: gear}}
