apiVersion: reconform.test/v1alpha1
kind: Fault
metadata: {name: hold}
spec:
  match: {verbs: [create], resource: crontabs}
  action: Hold
---
apiVersion: reconform.test/v1alpha1
kind: Fault
metadata: {name: lose}
spec:
  match: {verbs: [create], resource: crontabs}
  action: Drop
  times: 1
