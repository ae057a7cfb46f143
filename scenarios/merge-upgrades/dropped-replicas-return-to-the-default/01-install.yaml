apiVersion: kudo.dev/v1beta1
kind: OperatorVersion
metadata: {name: v1}
spec:
  templates:
    app.yaml: |
      apiVersion: apps/v1
      kind: StatefulSet
      metadata: {name: db}
      spec:
        replicas: 2
        updateStrategy: {type: OnDelete}
        selector: {matchLabels: {app: db}}
        template:
          metadata: {labels: {app: db}}
          spec: {containers: [{name: app, image: example.test/db:1}]}
---
apiVersion: kuttl.dev/v1beta1
kind: TestStep
apply: [../fixture-use-v1.yaml]
assert: [../fixture-deployed.yaml]
