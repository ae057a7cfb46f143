apiVersion: v1
kind: ConfigMap
metadata:
  name: tuning
  finalizers: [example.com/backup]
