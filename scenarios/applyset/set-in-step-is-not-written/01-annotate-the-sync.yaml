apiVersion: reconform.test/v1alpha1
kind: Fault
metadata: {name: members}
spec:
  match: {verbs: [patch, update], resource: configmaps}
  action: Respond
  status: 500
---
apiVersion: reconform.test/v1alpha1
kind: Fault
metadata: {name: inventory}
spec:
  match: {verbs: [patch, update], resource: resourcegroups}
  action: Respond
  status: 500
---
apiVersion: reconform.test/v1alpha1
kind: Fault
metadata: {name: sync}
spec:
  match: {verbs: [patch, update], resource: reposyncs}
  action: Respond
  status: 500
---
apiVersion: configsync.gke.io/v1beta1
kind: RepoSync
metadata:
  name: team
  annotations: {example.test/note: seen}
