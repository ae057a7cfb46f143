apiVersion: reconform.test/v1alpha1
kind: Write
metadata: {name: delete}
spec:
  requests:
  - verb: patch
    object: {apiVersion: v1, kind: ConfigMap, metadata: {name: settings, finalizers: [example.test/hold]}}
  - {verb: delete, object: {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}}}
---
apiVersion: kudo.dev/v1beta1
kind: OperatorVersion
metadata: {name: v2}
spec:
  templates:
    app.yaml: |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: settings}
      data: {mode: safe}
---
apiVersion: kuttl.dev/v1beta1
kind: TestStep
apply: [../fixture-use-v2.yaml]
