apiVersion: kuttl.dev/v1beta1
kind: TestStep
apply: [missing.yaml]
