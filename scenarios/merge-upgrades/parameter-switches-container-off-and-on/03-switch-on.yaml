apiVersion: kudo.dev/v1beta1
kind: Instance
metadata: {name: app}
spec: {parameters: {EXTRA: "true"}}
---
apiVersion: kuttl.dev/v1beta1
kind: TestStep
assert: [../fixture-updated.yaml, ../fixture-guard-holds.yaml]
