apiVersion: example.com/v1
kind: Cache
metadata:
  name: old
spec:
  replicas: 3
status:
  readyReplicas: 3
