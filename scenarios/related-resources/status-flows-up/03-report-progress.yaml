apiVersion: reconform.test/v1alpha1
kind: Write
metadata: {name: progress}
spec:
  requests:
  - verb: patch
    subresource: status
    object:
      apiVersion: example.com/v1
      kind: CronTab
      metadata: {name: nightly}
      status: {phase: Running, percent: 40}
