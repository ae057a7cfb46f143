apiVersion: kudo.dev/v1beta1
kind: OperatorVersion
metadata: {name: v2}
spec:
  templates:
    app.yaml: |
      apiVersion: apps/v1
      kind: StatefulSet
      metadata: {name: db}
      spec:
        updateStrategy: {type: OnDelete}
        selector: {matchLabels: {app: db}}
        template:
          metadata: {labels: {app: db}}
          spec: {containers: [{name: app, image: example.test/db:2}]}
---
apiVersion: kuttl.dev/v1beta1
kind: TestStep
apply: [../fixture-use-v2.yaml]
assert: [../fixture-upgraded.yaml]
