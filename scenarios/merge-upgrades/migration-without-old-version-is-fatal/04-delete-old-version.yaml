apiVersion: kudo.dev/v1beta1
kind: Instance
metadata: {name: app, annotations: {reconform.test/migrate: "true"}}
---
apiVersion: kuttl.dev/v1beta1
kind: TestStep
delete:
- {apiVersion: kudo.dev/v1beta1, kind: OperatorVersion, name: v1}
apply: [../fixture-guard-untouched.yaml, ../fixture-run-update.yaml]
