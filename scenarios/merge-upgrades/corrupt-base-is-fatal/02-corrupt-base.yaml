apiVersion: reconform.test/v1alpha1
kind: Write
metadata: {name: corrupt-base}
spec:
  requests:
  - verb: patch
    fieldManager: admin
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: web
        annotations: {kudo.dev/last-applied-configuration: "{not json"}
