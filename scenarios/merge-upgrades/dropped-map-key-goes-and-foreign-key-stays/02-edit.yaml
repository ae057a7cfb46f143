apiVersion: reconform.test/v1alpha1
kind: Write
metadata: {name: edit}
spec:
  requests:
  - verb: patch
    fieldManager: admin
    object:
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: settings}
      data: {note: mine}
