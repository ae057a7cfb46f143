apiVersion: reconform.test/v1alpha1
kind: Write
metadata: {name: inject-sidecar}
spec:
  requests:
  - verb: patch
    patchType: strategic
    fieldManager: injector
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        template:
          spec:
            containers:
            - {name: sidecar, image: example.test/sidecar:1}
