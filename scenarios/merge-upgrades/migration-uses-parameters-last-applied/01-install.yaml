apiVersion: kudo.dev/v1beta1
kind: OperatorVersion
metadata: {name: v1}
spec:
  parameters: [{name: EXTRA, default: "false"}]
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
            - {name: app, image: example.test/app:1}
            {{- if eq .Params.EXTRA "true" }}
            - {name: extra, image: example.test/extra:1}
            {{- end }}
---
apiVersion: kudo.dev/v1beta1
kind: Instance
metadata: {name: app}
spec: {operatorVersion: {name: v1}, parameters: {EXTRA: "true"}}
---
apiVersion: kuttl.dev/v1beta1
kind: TestStep
assert: [../fixture-deployed.yaml]
