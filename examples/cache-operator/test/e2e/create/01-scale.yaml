apiVersion: example.com/v1
kind: Cache
metadata:
  name: demo
spec:
  replicas: 3
