apiVersion: kudo.dev/v1beta1
kind: OperatorVersion
metadata: {name: v2}
spec:
  templates:
    app.yaml: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}}
          spec:
            containers:
            - {name: app, image: example.test/app:2}
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: guard}
spec:
  objects: {apiVersion: apps/v1, kind: Deployment, name: web}
  always: >-
    object.spec.replicas == 3
---
apiVersion: kuttl.dev/v1beta1
kind: TestStep
apply: [../fixture-use-v2.yaml]
assert: [../fixture-upgraded.yaml, ../fixture-guard-holds.yaml]
