apiVersion: kudo.dev/v1beta1
kind: OperatorVersion
metadata: {name: v2}
spec:
  templates:
    app.yaml: |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: settings}
---
apiVersion: kudo.dev/v1beta1
kind: Instance
metadata: {name: app}
spec:
  planExecution: {planName: upgrade, uid: second}
---
apiVersion: kuttl.dev/v1beta1
kind: TestStep
assert: [../fixture-upgraded.yaml]
