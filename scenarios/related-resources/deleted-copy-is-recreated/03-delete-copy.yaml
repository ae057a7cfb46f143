apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: recreated}
spec:
  objects: {apiVersion: example.com/v1, kind: CronTab, name: nightly}
  sometime: "object.metadata.uid != first.metadata.uid"
---
apiVersion: reconform.test/v1alpha1
kind: Write
metadata: {name: delete-copy}
spec:
  requests:
  - verb: delete
    object:
      apiVersion: example.com/v1
      kind: CronTab
      metadata: {name: nightly}
