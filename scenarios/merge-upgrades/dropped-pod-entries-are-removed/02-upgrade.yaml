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
            initContainers: [{name: migrate, image: example.test/migrate:1}]
            containers:
            - name: app
              image: example.test/app:1
              env: [{name: MODE, value: fast}]
              volumeMounts: [{name: data, mountPath: /data}]
            volumes: [{name: data, emptyDir: {}}]
---
apiVersion: kuttl.dev/v1beta1
kind: TestStep
apply: [../fixture-use-v2.yaml]
assert: [../fixture-upgraded.yaml]
