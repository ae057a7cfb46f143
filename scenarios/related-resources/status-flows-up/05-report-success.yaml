apiVersion: reconform.test/v1alpha1
kind: Write
metadata: {name: success}
spec:
  requests:
  - verb: patch
    subresource: status
    object:
      apiVersion: example.com/v1
      kind: CronTab
      metadata: {name: nightly}
      status: {phase: Done, percent: null}
