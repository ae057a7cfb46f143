apiVersion: kuttl.dev/v1beta1
kind: TestStep
delete:
- {apiVersion: reconform.test/v1alpha1, kind: Fault, name: blind}
- {apiVersion: reconform.test/v1alpha1, kind: Fault, name: lose}
---
apiVersion: reconform.test/v1alpha1
kind: Fault
metadata: {name: refuse}
spec:
  match: {verbs: [create], resource: configmaps}
  action: Respond
  status: 500
