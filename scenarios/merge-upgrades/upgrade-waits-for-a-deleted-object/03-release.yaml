apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
  finalizers: []
---
apiVersion: kuttl.dev/v1beta1
kind: TestStep
assert: [../fixture-upgraded.yaml]
