apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  template:
    spec:
      containers:
      - volumeMounts: [{name: data}]
      volumes: [{name: data}]
