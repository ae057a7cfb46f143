apiVersion: reconform.test/v1alpha1
kind: Fault
metadata: {name: outage}
spec:
  cluster: kcp
  match: {verbs: [list], resource: crontabs}
  action: Respond
  status: 500
---
apiVersion: reconform.test/v1alpha1
kind: Controller
metadata: {name: subject}
spec: {restarts: 1}
