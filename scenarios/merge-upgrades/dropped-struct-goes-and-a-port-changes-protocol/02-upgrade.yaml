apiVersion: reconform.test/v1alpha1
kind: Write
metadata: {name: describe-the-port}
spec:
  requests:
  - verb: patch
    fieldManager: mesh
    object: {apiVersion: v1, kind: Service, metadata: {name: web}}
    jsonPatch: [{op: add, path: /spec/ports/0/appProtocol, value: dns}]
---
apiVersion: kudo.dev/v1beta1
kind: OperatorVersion
metadata: {name: v2}
spec:
  templates:
    app.yaml: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec: {type: NodePort, ports: [{name: dns, port: 53, protocol: UDP}]}
      ---
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}}
          spec: {containers: [{name: app, image: example.test/app:1}]}
---
apiVersion: kuttl.dev/v1beta1
kind: TestStep
apply: [../fixture-use-v2.yaml]
assert: [../fixture-upgraded.yaml]
