apiVersion: reconform.test/v1alpha1
kind: Write
metadata: {name: hotfix}
spec:
  requests:
  - verb: patch
    patchType: strategic
    fieldManager: admin
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        template:
          spec:
            containers:
            - {name: app, image: example.test/app:hotfix}
---
apiVersion: kuttl.dev/v1beta1
kind: TestStep
apply: [../fixture-guard-untouched.yaml]
