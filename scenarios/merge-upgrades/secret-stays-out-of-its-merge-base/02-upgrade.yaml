apiVersion: v1
kind: Secret
metadata: {name: login}
stringData: {foreign: x}
---
apiVersion: kudo.dev/v1beta1
kind: OperatorVersion
metadata: {name: v2}
spec:
  templates:
    app.yaml: |
      apiVersion: v1
      kind: Secret
      metadata: {name: login}
      stringData: {password: marlin, foreign: null}
---
apiVersion: kuttl.dev/v1beta1
kind: TestStep
apply: [../fixture-use-v2.yaml]
assert: [../fixture-upgraded.yaml]
