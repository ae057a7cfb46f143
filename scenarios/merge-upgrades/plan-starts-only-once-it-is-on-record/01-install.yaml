apiVersion: kuttl.dev/v1beta1
kind: TestStep
apply: [../fixture-v2-drops-extra.yaml, ../fixture-use-v1.yaml]
assert: [../fixture-deployed.yaml]
