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
        replicas: -1
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}}
          spec:
            containers:
            - {name: app, image: example.test/app:1}
---
apiVersion: kudo.dev/v1beta1
kind: Instance
metadata: {name: app, annotations: {reconform.test/recreate: "true"}}
---
apiVersion: kuttl.dev/v1beta1
kind: TestStep
apply: [../fixture-guard-untouched.yaml, ../fixture-use-v2.yaml]
