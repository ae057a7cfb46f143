apiVersion: kuttl.dev/v1beta1
kind: TestAssert
timeout: 1
---
apiVersion: reconform.test/v1alpha1
kind: Check
metadata:
  name: step-3
status:
  message: ""
  verdict: Holds
