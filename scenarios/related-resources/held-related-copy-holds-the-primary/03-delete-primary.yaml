apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: primary-goes}
spec:
  cluster: kcp
  objects: {apiVersion: example.com/v1, kind: CronTab}
  sometime: deleted
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: tuning
  finalizers: [example.com/teardown]
---
apiVersion: reconform.test/v1alpha1
kind: Write
metadata: {name: delete}
spec:
  cluster: kcp
  requests:
  - {verb: delete, object: {apiVersion: example.com/v1, kind: CronTab, metadata: {name: nightly}}}
