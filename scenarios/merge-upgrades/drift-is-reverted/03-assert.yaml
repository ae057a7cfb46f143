apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 1
  template:
    spec:
      containers:
      - {name: app, image: example.test/app:1}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: settings}
data: {mode: fast, limit: "10"}
