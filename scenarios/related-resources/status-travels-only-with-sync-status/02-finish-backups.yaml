apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: no-status}
spec:
  cluster: kcp
  objects: {apiVersion: example.com/v1, kind: Backup, name: plain}
  never: "has(object.status)"
---
apiVersion: reconform.test/v1alpha1
kind: Write
metadata: {name: finish}
spec:
  requests:
  - verb: patch
    subresource: status
    object:
      apiVersion: example.com/v1
      kind: Backup
      metadata: {name: plain}
      status: {phase: Done}
  - verb: patch
    subresource: status
    object:
      apiVersion: example.com/v1
      kind: Backup
      metadata: {name: tracked}
      status: {phase: Done}
