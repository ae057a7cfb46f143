apiVersion: kuttl.dev/v1beta1
kind: TestStep
apply: [../fixture-bystander.yaml]
assert: [../fixture-bystander-deployed.yaml]
