apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  template:
    spec:
      containers:
      - readinessProbe: {tcpSocket: {port: 8080}}
