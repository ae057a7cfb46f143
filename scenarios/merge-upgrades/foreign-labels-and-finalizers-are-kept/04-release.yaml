# Nothing else would ever remove the finalizers.
apiVersion: reconform.test/v1alpha1
kind: Write
metadata: {name: release}
spec:
  requests:
  - verb: patch
    fieldManager: admin
    object:
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: settings
        finalizers: null
