apiVersion: kudo.dev/v1beta1
kind: OperatorVersion
metadata: {name: v1}
spec:
  templates:
    app.yaml: |
      apiVersion: v1
      kind: Secret
      metadata: {name: login, finalizers: [example.test/own]}
      data: {user: YWRtaW4=}
      stringData: {password: swordfish}
---
apiVersion: kuttl.dev/v1beta1
kind: TestStep
apply: [../fixture-use-v1.yaml]
assert: [../fixture-deployed.yaml]
