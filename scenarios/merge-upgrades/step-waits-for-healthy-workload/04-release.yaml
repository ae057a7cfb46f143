apiVersion: reconform.test/v1alpha1
kind: Write
metadata: {name: release}
spec:
  requests:
  - verb: patch
    fieldManager: admin
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web, annotations: {reconform.test/pods: ready}}
---
apiVersion: kuttl.dev/v1beta1
kind: TestStep
delete:
- {apiVersion: reconform.test/v1alpha1, kind: Invariant, name: guard}
assert: [../fixture-upgraded.yaml]
