apiVersion: reconform.test/v1alpha1
kind: Write
metadata: {name: release-copy}
spec:
  requests:
  - verb: patch
    jsonPatch: [{op: remove, path: /metadata/finalizers}]
    object:
      apiVersion: example.com/v1
      kind: CronTab
      metadata: {name: nightly}
