apiVersion: kudo.dev/v1beta1
kind: OperatorVersion
metadata: {name: v2}
spec:
  tasks: [{name: app, kind: Apply, spec: {resources: [app.yaml, settings.yaml]}}]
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
    settings.yaml: |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: settings}
      data: {mode: "{{ .Params.UNDECLARED }}"}
---
apiVersion: kuttl.dev/v1beta1
kind: TestStep
apply: [../fixture-guard-untouched.yaml, ../fixture-use-v2.yaml]
assert: [../fixture-upgrade-failed.yaml, ../fixture-rendering-event.yaml, ../fixture-guard-holds.yaml]
