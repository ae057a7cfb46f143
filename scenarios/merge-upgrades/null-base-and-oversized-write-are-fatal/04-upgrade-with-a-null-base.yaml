apiVersion: kuttl.dev/v1beta1
kind: TestStep
delete:
- {apiVersion: reconform.test/v1alpha1, kind: Fault, name: too-large}
assert: [../fixture-upgrade-failed.yaml]
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
  annotations: {kudo.dev/last-applied-configuration: "null"}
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
---
apiVersion: kudo.dev/v1beta1
kind: Instance
metadata: {name: app}
spec: {operatorVersion: {name: v2}}
