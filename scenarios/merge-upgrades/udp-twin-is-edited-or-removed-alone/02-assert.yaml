apiVersion: v1
kind: Service
metadata: {name: web}
spec:
  ports:
  - {name: dns-tcp, port: 53, protocol: TCP, targetPort: 53}
  - {name: dns-udp, port: 53, protocol: UDP, targetPort: 5353}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  template:
    spec:
      containers:
      - ports: [{containerPort: 53, protocol: TCP}]
