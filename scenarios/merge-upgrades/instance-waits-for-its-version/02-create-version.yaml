apiVersion: kudo.dev/v1beta1
kind: OperatorVersion
metadata: {name: late}
spec:
  operator: {name: shop, kind: Operator}
  version: 3.0.0
  tasks: [{name: app, kind: Apply, spec: {resources: [app.yaml]}}]
  plans:
    deploy: &plan {phases: [{name: main, steps: [{name: all, tasks: [app]}]}]}
    backup: *plan
  templates:
    app.yaml: |
      # nothing
      ---
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: settings}
      ---
      apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRole
      metadata: {name: "{{ .Namespace }}"}
---
apiVersion: kuttl.dev/v1beta1
kind: TestStep
assert: [../fixture-deployed.yaml]
