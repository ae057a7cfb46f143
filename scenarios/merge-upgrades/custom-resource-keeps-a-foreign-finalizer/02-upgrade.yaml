apiVersion: merge.reconform.test/v1
kind: Widget
metadata:
  name: gear
  finalizers: [example.test/own, example.test/backup]
---
apiVersion: kudo.dev/v1beta1
kind: OperatorVersion
metadata: {name: v2}
spec:
  templates:
    app.yaml: |
      apiVersion: merge.reconform.test/v1
      kind: Widget
      metadata: {name: gear}
---
apiVersion: kuttl.dev/v1beta1
kind: TestStep
apply: [../fixture-use-v2.yaml]
assert: [../fixture-upgraded.yaml]
