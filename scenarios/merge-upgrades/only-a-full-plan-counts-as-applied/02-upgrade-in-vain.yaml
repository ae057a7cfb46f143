apiVersion: kudo.dev/v1beta1
kind: OperatorVersion
metadata: {name: v2}
spec:
  parameters: [{name: MODE, default: fast}, {name: SIZE, default: "1", trigger: resize}, {name: TIER, default: a, trigger: move}]
  tasks:
  - {name: app, kind: Apply, spec: {resources: [app.yaml]}}
  - {name: mark, kind: Apply, spec: {resources: [mark.yaml]}}
  plans:
    backup: &aside
      strategy: serial
      phases: [{name: main, strategy: serial, steps: [{name: all, tasks: [mark]}]}]
    resize: *aside
    move: *aside
  templates:
    app.yaml: |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: settings}
      data: {mode: "{{ .Params.UNKNOWN }}"}
    mark.yaml: |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: "{{ .PlanName }}"}
---
apiVersion: kuttl.dev/v1beta1
kind: TestStep
apply: [../fixture-use-v2.yaml]
assert: [../fixture-upgrade-failed.yaml]
