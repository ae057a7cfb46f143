apiVersion: kudo.dev/v1beta1
kind: OperatorVersion
metadata: {name: v1}
spec:
  tasks:
  - {name: app, kind: Apply, spec: {resources: [app.yaml]}}
  - {name: backup, kind: Apply, spec: {resources: [backup.yaml]}}
  plans:
    backup: {phases: [{name: main, steps: [{name: all, tasks: [backup]}]}]}
  templates:
    backup.yaml: |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: backup}
      data: {of: "{{ .OperatorVersion }}"}
---
apiVersion: kuttl.dev/v1beta1
kind: TestStep
apply: [../fixture-use-v1.yaml]
assert: [../fixture-deployed.yaml]
