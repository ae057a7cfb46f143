apiVersion: kuttl.dev/v1beta1
kind: TestStep
delete:
- {apiVersion: reconform.test/v1alpha1, kind: Invariant, name: not-yet}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  annotations: {reconform.test/pods: ready}
