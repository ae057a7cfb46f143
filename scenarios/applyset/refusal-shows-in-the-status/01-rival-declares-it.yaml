apiVersion: kuttl.dev/v1beta1
kind: TestStep
apply: [../fixture-rival.yaml]
assert: [../fixture-rival-refused.yaml]
