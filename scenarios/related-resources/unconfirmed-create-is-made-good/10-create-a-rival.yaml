apiVersion: reconform.test/v1alpha1
kind: Write
metadata: {name: rival}
spec:
  requests:
  - verb: create
    object: {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {mode: slow}}
  - verb: patch
    object: {apiVersion: example.com/v1, kind: CronTab, metadata: {name: nightly, labels: {example.com/seen: "true"}}}
