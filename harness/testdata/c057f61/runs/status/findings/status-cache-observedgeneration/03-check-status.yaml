apiVersion: reconform.test/v1alpha1
kind: Check
metadata:
  name: step-3
spec:
  cause: observedGeneration
  clear: true
  name: status
  object:
    apiVersion: example.com/v1
    kind: Cache
    name: demo
  patience: 1s
  quiet: 500ms
