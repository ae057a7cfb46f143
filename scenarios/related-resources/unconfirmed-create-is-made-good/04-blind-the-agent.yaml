# Without a list after its create, the agent cannot find its copy.
apiVersion: reconform.test/v1alpha1
kind: Fault
metadata: {name: blind}
spec:
  match: {verbs: [list], resource: crontabs}
  action: Respond
  status: 500
