apiVersion: reconform.test/v1alpha1
kind: Write
metadata: {name: strip-annotations}
spec:
  requests:
  - verb: patch
    fieldManager: admin
    object:
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: settings
        annotations: null
