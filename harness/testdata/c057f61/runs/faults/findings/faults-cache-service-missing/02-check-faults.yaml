apiVersion: reconform.test/v1alpha1
kind: Check
metadata:
  name: step-2
spec:
  aspect: crash configmaps 1
  cause: Service missing
  clear: true
  name: faults
  object:
    apiVersion: example.com/v1
    kind: Cache
    name: demo
  patience: 1s
  quiet: 500ms
