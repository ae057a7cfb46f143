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
        replicas: 2
        template:
          spec:
            containers:
            - {name: app, image: example.test/app:hotfix}
---
apiVersion: reconform.test/v1alpha1
kind: Write
metadata: {name: delete-key}
spec:
  requests:
  - verb: patch
    fieldManager: admin
    object:
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: settings}
      data: {limit: null}
