apiVersion: reconform.test/v1alpha1
kind: Write
metadata: {name: strip-labels}
spec:
  requests:
  - verb: patch
    jsonPatch: [{op: remove, path: /metadata/labels}]
    object:
      apiVersion: example.com/v1
      kind: CronTab
      metadata: {name: nightly}
