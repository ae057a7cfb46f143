apiVersion: reconform.test/v1alpha1
kind: Write
metadata: {name: pin}
spec:
  requests:
  - verb: patch
    fieldManager: admin
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        template:
          spec:
            nodeSelector: {disk: ssd}
