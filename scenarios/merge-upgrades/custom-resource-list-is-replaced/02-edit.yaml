apiVersion: reconform.test/v1alpha1
kind: Write
metadata: {name: edit}
spec:
  requests:
  - verb: patch
    fieldManager: admin
    object:
      apiVersion: merge.reconform.test/v1
      kind: Widget
      metadata: {name: web}
      spec: {parts: [axle, bolt, cog]}
