apiVersion: reconform.test/v1alpha1
kind: Kong
metadata: {name: kong}
spec:
  version: "3.1"
---
apiVersion: kuttl.dev/v1beta1
kind: TestStep
apply: [../fixture-start.yaml, ../fixture-nobody-is-blamed.yaml]
