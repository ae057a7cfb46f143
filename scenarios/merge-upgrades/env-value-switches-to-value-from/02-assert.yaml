apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  template:
    spec:
      containers:
      - env: [{name: ID, valueFrom: {fieldRef: {fieldPath: metadata.name}}}]
