apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: guard}
spec:
  objects: {apiVersion: apps/v1, kind: Deployment, name: web}
  always: >-
    !deleted && object.metadata.uid == first.metadata.uid
