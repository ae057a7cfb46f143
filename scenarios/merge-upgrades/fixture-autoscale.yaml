apiVersion: reconform.test/v1alpha1
kind: Write
metadata: {name: autoscale}
spec:
  requests:
  - verb: patch
    fieldManager: autoscaler
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        replicas: 3
