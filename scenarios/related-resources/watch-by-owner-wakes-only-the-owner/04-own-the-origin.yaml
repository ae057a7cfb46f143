apiVersion: kuttl.dev/v1beta1
kind: TestStep
delete:
- {apiVersion: reconform.test/v1alpha1, kind: Fault, name: sync}
---
apiVersion: reconform.test/v1alpha1
kind: Write
metadata: {name: own}
spec:
  requests:
  - verb: patch
    owner: {apiVersion: example.com/v1, kind: CronTab, name: nightly}
    object: {apiVersion: v1, kind: Secret, metadata: {name: admin}}
