apiVersion: kuttl.dev/v1beta1
kind: TestStep
apply: [../fixture-start.yaml, ../fixture-v2-drops-extra.yaml]
