apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: no-finalizer}
spec:
  cluster: kcp
  objects: {apiVersion: example.com/v1, kind: Backup}
  never: "has(object.metadata.finalizers)"
