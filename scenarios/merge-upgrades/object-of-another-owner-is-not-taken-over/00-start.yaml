apiVersion: kuttl.dev/v1beta1
kind: TestStep
apply: [../fixture-start.yaml, ../fixture-bystander.yaml]
assert: [../fixture-bystander-deployed.yaml]
