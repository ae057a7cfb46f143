apiVersion: reconform.test/v1alpha1
kind: Write
metadata: {name: mark}
spec:
  requests:
  - verb: patch
    patchType: strategic
    fieldManager: backup
    object:
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: settings
        labels: {backup: daily}
        finalizers: [example.test/backup]
