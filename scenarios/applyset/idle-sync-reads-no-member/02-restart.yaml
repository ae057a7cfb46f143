apiVersion: kuttl.dev/v1beta1
kind: TestStep
delete:
- {apiVersion: reconform.test/v1alpha1, kind: Fault, name: member}
- {apiVersion: reconform.test/v1alpha1, kind: Fault, name: polling}
---
apiVersion: reconform.test/v1alpha1
kind: Controller
metadata: {name: team}
spec: {restarts: 1}
