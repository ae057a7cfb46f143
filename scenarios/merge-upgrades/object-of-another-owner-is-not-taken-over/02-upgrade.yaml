apiVersion: kudo.dev/v1beta1
kind: OperatorVersion
metadata: {name: v2}
spec:
  templates:
    app.yaml: |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: bystander}
      data: {owner: app}
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: guard}
spec:
  objects: {apiVersion: v1, kind: ConfigMap, name: bystander}
  always: >-
    !deleted && object == first
---
apiVersion: kuttl.dev/v1beta1
kind: TestStep
apply: [../fixture-use-v2.yaml]
assert: [../fixture-upgrade-failed.yaml, ../fixture-guard-holds.yaml]
