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
        replicas: 5
        template:
          spec:
            containers:
            - {name: app, image: example.test/app:hotfix}
