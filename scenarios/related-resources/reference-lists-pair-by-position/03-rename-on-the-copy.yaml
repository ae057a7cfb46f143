apiVersion: reconform.test/v1alpha1
kind: Write
metadata: {name: rename}
spec:
  requests:
  - verb: patch
    object:
      apiVersion: example.com/v1
      kind: CronTab
      metadata: {name: nightly}
      spec: {mounts: [{name: second}, {name: first}]}
