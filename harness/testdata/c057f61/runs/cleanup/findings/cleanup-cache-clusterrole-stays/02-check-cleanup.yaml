apiVersion: reconform.test/v1alpha1
kind: Check
metadata:
  name: step-2
spec:
  aspect: background
  cause: ClusterRole stays
  clear: true
  name: cleanup
  object:
    apiVersion: example.com/v1
    kind: Cache
    name: demo
  patience: 1s
  quiet: 500ms
