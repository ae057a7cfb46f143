apiVersion: kudo.dev/v1beta1
kind: OperatorVersion
metadata: {name: v1}
spec:
  parameters: [{name: MODE, default: fast}]
  plans:
    odd:
      strategy: serial
      phases: [{name: main, strategy: serial, steps: [{name: all, tasks: [app]}]}]
  templates:
    app.yaml: |
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: settings
        {{ if eq .PlanName "odd" }}finalizers: [null]{{ end }}
      data: {mode: "{{ .Params.MODE }}"}
---
apiVersion: kuttl.dev/v1beta1
kind: TestStep
apply: [../fixture-use-v1.yaml]
assert: [../fixture-deployed.yaml]
