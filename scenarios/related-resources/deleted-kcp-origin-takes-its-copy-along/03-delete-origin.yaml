apiVersion: reconform.test/v1alpha1
kind: Write
metadata: {name: delete-origin}
spec:
  cluster: kcp
  requests:
  - verb: delete
    object:
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: tuning}
