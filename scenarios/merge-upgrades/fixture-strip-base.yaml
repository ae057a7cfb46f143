# As an operator from before three-way merges would have left the object.
apiVersion: reconform.test/v1alpha1
kind: Write
metadata: {name: strip-base}
spec:
  requests:
  - verb: patch
    fieldManager: admin
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: web
        annotations: {kudo.dev/last-applied-configuration: null}
