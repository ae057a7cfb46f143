apiVersion: reconform.test/v1alpha1
kind: Check
metadata:
  name: step-2
spec:
  cause: events
  clear: true
  name: permissions
  object:
    apiVersion: example.com/v1
    kind: Cache
    name: demo
  patience: 1s
  quiet: 500ms
