apiVersion: reconform.test/v1alpha1
kind: Write
metadata: {name: edit-copy}
spec:
  requests:
  - verb: patch
    object:
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: tuning}
      data: {mode: safe}
