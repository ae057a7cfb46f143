apiVersion: example.com/v1alpha1
kind: Cache
metadata:
  name: old
spec:
  size: 3
