apiVersion: reconform.test/v1alpha1
kind: Fault
metadata: {name: member}
spec:
  match: {verbs: [get], resource: configmaps}
  action: Respond
  status: 500
  times: 1
---
apiVersion: reconform.test/v1alpha1
kind: Fault
metadata: {name: polling}
spec:
  match: {verbs: [get], resource: reposyncs}
  action: Respond
  status: 500
  skip: 10
  times: 1
---
apiVersion: configsync.gke.io/v1beta1
kind: RepoSync
metadata:
  name: team
  annotations: {example.test/note: first}
