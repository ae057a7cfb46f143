apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: guard}
spec:
  objects: {apiVersion: kudo.dev/v1beta1, kind: Instance, name: app}
  always: >-
    object.status.planStatus.upgrade.status == 'FATAL_ERROR'
---
apiVersion: reconform.test/v1alpha1
kind: Write
metadata: {name: set-empty-base}
spec:
  requests:
  - verb: patch
    fieldManager: admin
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: web
        annotations: {kudo.dev/last-applied-configuration: "{}"}
---
# Any change to the Instance makes the subject look at it again.
apiVersion: kudo.dev/v1beta1
kind: Instance
metadata: {name: app, labels: {seen: "true"}}
