apiVersion: reconform.test/v1alpha1
kind: Fault
metadata: {name: refuse}
spec:
  match: {verbs: [create], resource: events}
  action: Respond
  status: 500
  times: 1
---
apiVersion: reconform.test/v1alpha1
kind: Fault
metadata: {name: refuse-status}
spec:
  match: {verbs: [update, patch], resource: instances, subresource: status}
  action: Respond
  status: 500
  skip: 1
  times: 1
---
apiVersion: kuttl.dev/v1beta1
kind: TestStep
apply: [../fixture-use-v1.yaml]
assert: [../fixture-rendering-event.yaml]
