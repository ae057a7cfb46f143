apiVersion: kuttl.dev/v1beta1
kind: TestStep
apply: [../fixture-use-v1.yaml]
assert: [../fixture-upgraded.yaml, ../fixture-guard-holds.yaml]
