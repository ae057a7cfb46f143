apiVersion: reconform.test/v1alpha1
kind: Write
metadata: {name: release}
spec:
  requests:
  - verb: patch
    object: {apiVersion: v1, kind: ConfigMap, metadata: {name: settings, finalizers: []}}
