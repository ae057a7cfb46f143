apiVersion: reconform.test/v1alpha1
kind: Fault
metadata: {name: lose}
spec:
  match: {verbs: [create], resource: crontabs}
  action: Drop
  times: 1
---
# The first list precedes the create. Without a later one, the agent cannot find its copy.
apiVersion: reconform.test/v1alpha1
kind: Fault
metadata: {name: blind}
spec:
  match: {verbs: [list], resource: crontabs}
  action: Respond
  status: 500
  skip: 1
