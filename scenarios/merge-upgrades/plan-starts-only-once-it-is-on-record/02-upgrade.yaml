apiVersion: reconform.test/v1alpha1
kind: Fault
metadata: {name: outage}
spec:
  match: {verbs: [update, patch], resource: instances, subresource: status}
  action: Respond
  status: 500
---
apiVersion: kuttl.dev/v1beta1
kind: TestStep
apply: [../fixture-guard-untouched.yaml, ../fixture-use-v2.yaml]
assert: [../fixture-guard-holds.yaml]
