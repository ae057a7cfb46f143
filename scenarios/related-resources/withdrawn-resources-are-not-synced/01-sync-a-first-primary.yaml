apiVersion: kuttl.dev/v1beta1
kind: TestStep
apply: [../fixture-first-primary.yaml]
assert: [../assert-first-copy.yaml]
