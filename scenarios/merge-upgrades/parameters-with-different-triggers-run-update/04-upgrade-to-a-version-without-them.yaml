apiVersion: kudo.dev/v1beta1
kind: OperatorVersion
metadata: {name: v2}
spec:
  templates:
    app.yaml: |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: settings}
      data: {plan: "{{ .PlanName }}"}
---
apiVersion: kuttl.dev/v1beta1
kind: TestStep
apply: [../fixture-use-v2.yaml]
assert: [../fixture-upgraded.yaml]
