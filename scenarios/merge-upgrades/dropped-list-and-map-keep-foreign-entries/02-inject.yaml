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
            nodeSelector: {beta.kubernetes.io/os: linux} # Every Node has both labels, so a real scheduler places the Pod.
            containers:
            - {name: app, env: [{name: TRACING, value: "1"}]}
