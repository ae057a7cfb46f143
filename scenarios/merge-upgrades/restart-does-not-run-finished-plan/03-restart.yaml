apiVersion: reconform.test/v1alpha1
kind: Controller
metadata: {name: subject}
spec: {restarts: 1}
---
apiVersion: kuttl.dev/v1beta1
kind: TestStep
apply: [../fixture-bystander.yaml]
assert: [../fixture-bystander-deployed.yaml, ../fixture-guard-holds.yaml]
