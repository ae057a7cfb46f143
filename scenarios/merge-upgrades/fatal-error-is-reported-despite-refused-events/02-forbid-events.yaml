apiVersion: reconform.test/v1alpha1
kind: Fault
metadata: {name: forbid}
spec:
  match: {verbs: [create], resource: events}
  action: Respond
  status: 403
---
apiVersion: kudo.dev/v1beta1
kind: Instance
metadata: {name: second}
spec: {operatorVersion: {name: v1}}
