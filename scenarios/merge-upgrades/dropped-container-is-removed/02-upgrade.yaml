apiVersion: kuttl.dev/v1beta1
kind: TestStep
apply: [../fixture-guard-in-place.yaml, ../fixture-use-v2.yaml]
assert: [../fixture-upgraded.yaml, ../fixture-guard-holds.yaml]
