apiVersion: kudo.dev/v1beta1
kind: Instance
metadata: {name: app, annotations: {reconform.test/migrate: "true"}}
---
apiVersion: kuttl.dev/v1beta1
kind: TestStep
apply: [../fixture-guard-in-place.yaml, ../fixture-use-v2.yaml]
assert: [../fixture-upgraded.yaml, ../fixture-guard-holds.yaml]
