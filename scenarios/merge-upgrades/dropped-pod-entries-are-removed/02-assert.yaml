apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  template:
    spec:
      initContainers: [{name: migrate}]
      containers:
      - env: [{name: MODE, value: fast}]
        volumeMounts: [{name: data}]
      volumes: [{name: data}]
