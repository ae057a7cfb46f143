apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: never-rolled-back}
spec:
  objects: {apiVersion: reconform.test/v1alpha1, kind: Kong}
  never: object.status.names.consumers == ['alice']
---
apiVersion: reconform.test/v1alpha1
kind: Kong
metadata: {name: kong}
spec:
  fault: {status: 503, times: 1}
