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
            - name: app
              image: example.test/app:1
              env: [{name: ID, valueFrom: {fieldRef: {fieldPath: metadata.name}}}]
              readinessProbe: {tcpSocket: {port: 8080}}
            volumes: [{name: data, hostPath: {path: /srv/data}}]
---
apiVersion: kuttl.dev/v1beta1
kind: TestStep
apply: [../fixture-guard-in-place.yaml, ../fixture-use-v2.yaml]
assert: [../fixture-upgraded.yaml, ../fixture-guard-holds.yaml]
