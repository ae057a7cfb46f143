apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: guard}
spec:
  objects: {apiVersion: apps/v1, kind: Deployment, name: web}
  # Kubernetes numbers the revisions, and may still be doing so for an earlier change.
  always: >-
    !deleted && object.metadata.uid == first.metadata.uid && object.spec == first.spec &&
    [object, first].all(o, o.metadata.?annotations.orValue({}).all(key,
      key == 'deployment.kubernetes.io/revision' || object.metadata.?annotations[?key] == first.metadata.?annotations[?key]))
