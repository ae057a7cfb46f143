apiVersion: example.com/v1
kind: Cache
metadata:
  name: greedy
spec:
  resources:
    requests: {memory: 2Gi}
    limits: {memory: 1Gi}
