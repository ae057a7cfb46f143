apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  template:
    spec:
      containers: [{image: example.test/app:1}, {name: extra}]
---
apiVersion: kudo.dev/v1beta1
kind: Instance
metadata: {name: app}
status:
  planStatus:
    upgrade: {status: IN_PROGRESS}
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: not-yet}
status: {verdict: Holds}
