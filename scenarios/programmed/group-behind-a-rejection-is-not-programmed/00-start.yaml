apiVersion: kuttl.dev/v1beta1
kind: TestStep
apply: [../fixture-start.yaml]
