apiVersion: reconform.test/v1alpha1
kind: Fault
metadata: {name: sync}
spec:
  cluster: kcp
  match: {verbs: [get], resource: secrets}
  action: Respond
  status: 500
  times: 1
---
apiVersion: reconform.test/v1alpha1
kind: Write
metadata: {name: others}
spec:
  requests:
  - verb: create
    object: {apiVersion: v1, kind: Secret, metadata: {name: admin}, stringData: {password: swordfish}}
  - verb: create
    owner: {apiVersion: example.com/v1, kind: CronTab, name: stranger}
    object: {apiVersion: v1, kind: Secret, metadata: {name: other-name}}
  - verb: create
    owner: {apiVersion: example.com/v1, kind: Backup, name: nightly}
    object: {apiVersion: v1, kind: Secret, metadata: {name: other-kind}}
