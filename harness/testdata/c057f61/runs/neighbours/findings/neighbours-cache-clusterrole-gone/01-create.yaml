apiVersion: example.com/v1
kind: Cache
metadata:
  name: demo
spec: {}
---
apiVersion: reconform.test/v1alpha1
kind: Check
metadata:
  name: step-1
spec:
  object:
    apiVersion: example.com/v1
    kind: Cache
    name: demo
  patience: 1s
  quiet: 500ms
