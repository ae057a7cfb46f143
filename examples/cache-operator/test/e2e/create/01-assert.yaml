apiVersion: example.com/v1
kind: Cache
metadata:
  name: demo
status:
  observedGeneration: 2
  readyReplicas: 3
