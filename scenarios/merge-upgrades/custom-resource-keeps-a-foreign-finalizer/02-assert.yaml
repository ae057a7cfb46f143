apiVersion: merge.reconform.test/v1
kind: Widget
metadata:
  name: gear
  finalizers: [example.test/backup]
