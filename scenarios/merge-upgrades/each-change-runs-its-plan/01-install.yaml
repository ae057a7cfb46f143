apiVersion: kudo.dev/v1beta1
kind: OperatorVersion
metadata: {name: v1}
spec:
  parameters: [{name: MODE, default: fast}, {name: SIZE, default: "1", trigger: resize}]
  plans:
    resize:
      strategy: serial
      phases: [{name: main, strategy: serial, steps: [{name: all, tasks: [app]}]}]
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
