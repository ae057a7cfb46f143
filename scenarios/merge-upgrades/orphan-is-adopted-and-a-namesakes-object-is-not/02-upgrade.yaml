apiVersion: reconform.test/v1alpha1
kind: Write
metadata: {name: rival}
spec:
  requests:
  - verb: create
    object: {apiVersion: v1, kind: Secret, metadata: {name: app}}
  - verb: create
    owner: {apiVersion: v1, kind: Secret, name: app}
    object: {apiVersion: v1, kind: ConfigMap, metadata: {name: theirs, annotations: {kudo.dev/last-applied-configuration: "{}"}}}
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: guard}
spec:
  objects: {apiVersion: v1, kind: ConfigMap, name: theirs}
  always: >-
    !deleted && object == first
---
apiVersion: kudo.dev/v1beta1
kind: OperatorVersion
metadata: {name: v2}
spec:
  templates:
    app.yaml: |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: theirs}
      data: {mode: fast}
---
apiVersion: kuttl.dev/v1beta1
kind: TestStep
apply: [../fixture-use-v2.yaml]
assert: [../fixture-upgrade-failed.yaml, ../fixture-guard-holds.yaml]
