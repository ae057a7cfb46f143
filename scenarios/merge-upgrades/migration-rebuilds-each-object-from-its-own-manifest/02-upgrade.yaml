apiVersion: reconform.test/v1alpha1
kind: Write
metadata: {name: strip-base}
spec:
  requests:
  - verb: patch
    object: {apiVersion: v1, kind: ConfigMap, metadata: {name: settings, annotations: {kudo.dev/last-applied-configuration: null}}}
  - verb: create
    object: {apiVersion: v1, kind: ConfigMap, metadata: {name: theirs}, data: {mode: theirs}}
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
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: theirs}
      data: {mode: safe}
---
apiVersion: kudo.dev/v1beta1
kind: Instance
metadata:
  name: app
  annotations: {reconform.test/migrate: "true"}
---
apiVersion: kuttl.dev/v1beta1
kind: TestStep
apply: [../fixture-use-v2.yaml]
assert: [../fixture-upgrade-failed.yaml]
