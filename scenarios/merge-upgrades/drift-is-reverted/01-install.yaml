apiVersion: kudo.dev/v1beta1
kind: OperatorVersion
metadata: {name: v1}
spec:
  templates:
    app.yaml: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        replicas: 1
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}}
          spec:
            containers:
            - {name: app, image: example.test/app:1}
      ---
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: settings}
      data: {mode: fast, limit: "10"}
---
apiVersion: kuttl.dev/v1beta1
kind: TestStep
apply: [../fixture-use-v1.yaml]
assert: [../fixture-deployed.yaml]
