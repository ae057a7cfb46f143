apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: guard}
spec:
  objects: {apiVersion: apps/v1, kind: Deployment, name: web}
  always: >-
    !deleted && object.metadata.uid == first.metadata.uid
---
apiVersion: kudo.dev/v1beta1
kind: Instance
metadata: {name: app}
spec: {parameters: {EXTRA: "false"}}
---
apiVersion: kuttl.dev/v1beta1
kind: TestStep
assert: [../fixture-updated.yaml]
