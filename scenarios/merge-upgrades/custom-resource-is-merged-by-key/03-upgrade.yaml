apiVersion: kudo.dev/v1beta1
kind: OperatorVersion
metadata: {name: v2}
spec:
  templates:
    app.yaml: |
      apiVersion: merge.reconform.test/v1
      kind: Widget
      metadata: {name: web}
      spec: {settings: {mode: fast}}
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: guard}
spec:
  objects: {apiVersion: merge.reconform.test/v1, kind: Widget, name: web}
  always: >-
    !deleted && object.metadata.uid == first.metadata.uid
---
apiVersion: kuttl.dev/v1beta1
kind: TestStep
apply: [../fixture-use-v2.yaml]
assert: [../fixture-upgraded.yaml, ../fixture-guard-holds.yaml]
