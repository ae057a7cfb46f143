apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  template:
    spec:
      containers:
      - {name: app, image: example.test/app:2}
---
apiVersion: kudo.dev/v1beta1
kind: Instance
metadata: {name: app}
status:
  planStatus:
    upgrade:
      status: IN_PROGRESS
      phases:
      - status: IN_PROGRESS
        steps:
        - {name: app, status: IN_PROGRESS}
        - {name: after, status: PENDING}
