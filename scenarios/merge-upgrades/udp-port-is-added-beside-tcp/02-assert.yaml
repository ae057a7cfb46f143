apiVersion: v1
kind: Service
metadata: {name: web}
spec:
  ports:
  - {name: dns-tcp, port: 53, protocol: TCP}
  - {name: dns-udp, port: 53, protocol: UDP}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  template:
    spec:
      containers:
      - ports: [{containerPort: 53, protocol: TCP}, {containerPort: 53, protocol: UDP}]
