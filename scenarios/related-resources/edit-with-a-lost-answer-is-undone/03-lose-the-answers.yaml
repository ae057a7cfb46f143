apiVersion: reconform.test/v1alpha1
kind: Fault
metadata: {name: lose}
spec:
  match: {verbs: [patch, update], resource: crontabs}
  action: Drop
---
apiVersion: reconform.test/v1alpha1
kind: Write
metadata: {name: edit}
spec:
  cluster: kcp
  requests:
  - verb: patch
    object: {apiVersion: example.com/v1, kind: CronTab, metadata: {name: nightly}, spec: {image: second}}
