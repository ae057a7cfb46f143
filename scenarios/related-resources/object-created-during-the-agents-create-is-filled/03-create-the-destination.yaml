apiVersion: v1
kind: ConfigMap
metadata:
  name: tuning
  labels: {made-by: admin}
data: {mode: slow}
