apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
  annotations: {kudo.dev/last-applied-configuration: null}
---
apiVersion: kudo.dev/v1beta1
kind: Instance
metadata: {name: app, annotations: {reconform.test/migrate: "true"}}
---
apiVersion: kudo.dev/v1beta1
kind: OperatorVersion
metadata: {name: v2}
spec:
  parameters: [{name: MODE}]
  templates:
    app.yaml: |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: settings}
      data: {version: "2"}
      ---
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: based}
      data: {version: "2"}
---
apiVersion: kuttl.dev/v1beta1
kind: TestStep
apply: [../fixture-use-v2.yaml]
assert: [../fixture-upgraded.yaml]
