apiVersion: kudo.dev/v1beta1
kind: OperatorVersion
metadata: {name: v1}
spec:
  parameters: [{name: FIELD, default: dta}]
  templates:
    app.yaml: |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: settings}
      {{ .Params.FIELD }}: {mode: fast}
---
apiVersion: kuttl.dev/v1beta1
kind: TestStep
apply: [../fixture-use-v1.yaml]
