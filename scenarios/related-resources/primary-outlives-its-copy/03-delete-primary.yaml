apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: primary-goes}
spec:
  cluster: kcp
  objects: {apiVersion: example.com/v1, kind: CronTab}
  sometime: "deleted"
---
# The service's operator has work to do before the copy may go.
apiVersion: reconform.test/v1alpha1
kind: Write
metadata: {name: hold-copy}
spec:
  requests:
  - verb: patch
    object:
      apiVersion: example.com/v1
      kind: CronTab
      metadata:
        name: nightly
        finalizers: [example.com/teardown]
---
apiVersion: reconform.test/v1alpha1
kind: Write
metadata: {name: delete-primary}
spec:
  cluster: kcp
  requests:
  - verb: delete
    object:
      apiVersion: example.com/v1
      kind: CronTab
      metadata: {name: nightly}
