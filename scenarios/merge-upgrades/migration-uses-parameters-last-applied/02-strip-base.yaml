apiVersion: kuttl.dev/v1beta1
kind: TestStep
apply: [../fixture-strip-base.yaml]
