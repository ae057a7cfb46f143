apiVersion: kudo.dev/v1beta1
kind: OperatorVersion
metadata: {name: v1}
spec:
  parameters: [{name: MODE, default: fast}]
  tasks:
  - {name: app, kind: Apply, spec: {resources: [app.yaml]}}
  - {name: mark, kind: Apply, spec: {resources: [mark.yaml]}}
  plans:
    update:
      phases: [{name: main, strategy: serial, steps: [{name: all, tasks: [mark]}]}]
  templates:
    app.yaml: |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: settings}
      data: {"{{ .PlanName }}": done}
      ---
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: based}
      data: {"{{ .Params.MODE }}": chosen}
    mark.yaml: |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: mark}
---
apiVersion: kuttl.dev/v1beta1
kind: TestStep
apply: [../fixture-use-v1.yaml]
assert: [../fixture-deployed.yaml]
