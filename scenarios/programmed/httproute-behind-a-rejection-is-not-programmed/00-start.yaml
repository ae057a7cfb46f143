apiVersion: kuttl.dev/v1beta1
kind: TestStep
apply: [../fixture-start.yaml, ../../flattened-errors/fixture-web.yaml, ../../flattened-errors/fixture-gateway.yaml]
