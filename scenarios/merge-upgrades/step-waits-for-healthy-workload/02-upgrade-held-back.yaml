apiVersion: reconform.test/v1alpha1
kind: Write
metadata: {name: hold-back}
spec:
  requests:
  - verb: patch
    fieldManager: admin
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web, annotations: {reconform.test/pods: unready}}
---
apiVersion: kudo.dev/v1beta1
kind: OperatorVersion
metadata: {name: v2}
spec:
  tasks:
  - {name: app, kind: Apply, spec: {resources: [app.yaml]}}
  - {name: after, kind: Apply, spec: {resources: [after.yaml]}}
  plans:
    upgrade:
      phases:
      - name: main
        strategy: serial
        steps:
        - {name: app, tasks: [app]}
        - {name: after, tasks: [after]}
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
    after.yaml: |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: after}
      data: {done: "yes"}
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: guard}
spec:
  objects: {apiVersion: v1, kind: ConfigMap, name: after}
  never: >-
    !deleted
---
apiVersion: kuttl.dev/v1beta1
kind: TestStep
apply: [../fixture-use-v2.yaml]
