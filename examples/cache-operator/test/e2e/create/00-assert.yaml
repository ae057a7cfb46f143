apiVersion: example.com/v1
kind: Cache
metadata:
  name: demo
spec:
  image: valkey/valkey:8 # from the mutating webhook
status:
  readyReplicas: 2
---
apiVersion: v1
kind: Service
metadata:
  name: demo
