apiVersion: kudo.dev/v1beta1
kind: Instance
metadata: {name: app, annotations: {reconform.test/recreate: "true"}}
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: guard}
spec:
  objects: {apiVersion: apps/v1, kind: Deployment, name: web}
  sometime: >-
    deleted
---
apiVersion: kuttl.dev/v1beta1
kind: TestStep
apply: [../fixture-use-v2.yaml]
assert: [../fixture-upgraded.yaml, ../fixture-guard-holds.yaml]
