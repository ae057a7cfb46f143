apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
status: {replicas: 1}
---
apiVersion: kudo.dev/v1beta1
kind: Instance
metadata: {name: app}
status:
  planStatus:
    upgrade:
      phases: [{status: IN_PROGRESS}]
