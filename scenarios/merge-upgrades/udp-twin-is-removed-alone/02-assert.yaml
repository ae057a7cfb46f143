apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  template:
    spec:
      containers:
      - ports: [{containerPort: 53, protocol: TCP}]
