apiVersion: kudo.dev/v1beta1
kind: OperatorVersion
metadata: {name: v1}
spec:
  parameters:
  - {name: CPU, default: "1", trigger: resize}
  - {name: MEMORY, default: "1", trigger: resize}
  - {name: KEY, default: "1", trigger: rotate}
  plans:
    resize: &plan {phases: [{name: main, steps: [{name: all, tasks: [app]}]}]}
    rotate: *plan
  templates:
    app.yaml: |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: settings}
      data: {plan: "{{ .PlanName }}"}
---
apiVersion: kuttl.dev/v1beta1
kind: TestStep
apply: [../fixture-use-v1.yaml]
assert: [../fixture-deployed.yaml]
