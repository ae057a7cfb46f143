apiVersion: kudo.dev/v1beta1
kind: OperatorVersion
metadata: {name: v1}
spec:
  templates:
    app.yaml: |
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: exported
        annotations: {kudo.dev/last-applied-configuration: '{"data": {"from": "elsewhere"}}'}
      ---
      apiVersion: merge.reconform.test/v1
      kind: Widget
      metadata: {name: large}
      spec: {parts: [{{ repeat 270000 "x" }}]}
---
apiVersion: kuttl.dev/v1beta1
kind: TestStep
apply: [../fixture-use-v1.yaml]
assert: [../fixture-deployed.yaml]
