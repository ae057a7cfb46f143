apiVersion: kuttl.dev/v1beta1
kind: TestStep
apply: [../fixture-run-update.yaml]
assert: [../fixture-updated.yaml]
