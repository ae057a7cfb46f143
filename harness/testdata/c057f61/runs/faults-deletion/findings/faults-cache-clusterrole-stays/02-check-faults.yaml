apiVersion: reconform.test/v1alpha1
kind: Check
metadata:
  name: step-2
spec:
  aspect: deletion error 500 clusterroles.rbac.authorization.k8s.io 1
  cause: ClusterRole stays
  clear: true
  name: faults
  object:
    apiVersion: example.com/v1
    kind: Cache
    name: demo
  patience: 1s
  quiet: 500ms
