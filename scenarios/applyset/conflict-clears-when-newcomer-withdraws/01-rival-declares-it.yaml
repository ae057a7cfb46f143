apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: never-deleted}
spec:
  objects: {apiVersion: v1, kind: ConfigMap, name: settings}
  never: deleted
---
apiVersion: kuttl.dev/v1beta1
kind: TestStep
apply: [../fixture-rival.yaml]
assert: [../fixture-rival-refused.yaml]
