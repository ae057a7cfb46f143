apiVersion: reconform.test/v1alpha1
kind: Write
metadata: {name: inject}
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
            nodeSelector: {zone: east}
            containers:
            - {name: app, env: [{name: TRACING, value: "1"}]}
