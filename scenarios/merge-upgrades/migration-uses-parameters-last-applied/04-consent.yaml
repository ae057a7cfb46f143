apiVersion: kudo.dev/v1beta1
kind: Instance
metadata: {name: app, annotations: {reconform.test/migrate: "true"}}
---
apiVersion: kuttl.dev/v1beta1
kind: TestStep
apply: [../fixture-guard-in-place.yaml, ../fixture-run-update.yaml]
assert: [../fixture-updated.yaml, ../fixture-guard-holds.yaml]
