# The fault lasts, so that a process that starts anew counts it too.
apiVersion: reconform.test/v1alpha1
kind: Fault
metadata: {name: stale}
spec:
  match: {verbs: [patch, update], resource: configmaps, name: settings}
  action: Respond
  status: 409
---
apiVersion: v1
kind: ConfigMap
metadata: {name: settings}
data: {owner: intruder}
