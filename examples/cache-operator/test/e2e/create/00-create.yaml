apiVersion: example.com/v1
kind: Cache
metadata:
  name: demo
spec:
  replicas: 2
  resources:
    limits: {memory: 256Mi}
