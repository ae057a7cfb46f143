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
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}}
          spec:
            initContainers: [{name: fetch, image: example.test/fetch:1}, {name: migrate, image: example.test/migrate:1}]
            containers:
            - name: app
              image: example.test/app:1
              env: [{name: MODE, value: fast}, {name: DEBUG, value: "1"}]
              volumeMounts: [{name: data, mountPath: /data}, {name: cache, mountPath: /cache}]
            volumes: [{name: data, emptyDir: {}}, {name: cache, emptyDir: {}}]
---
apiVersion: kuttl.dev/v1beta1
kind: TestStep
apply: [../fixture-use-v1.yaml]
assert: [../fixture-deployed.yaml]
