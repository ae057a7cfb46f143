# The Service canary, with one endpoint.
apiVersion: v1
kind: Service
metadata: {name: canary}
spec:
  clusterIP: None
  ports: [{name: http, port: 80, targetPort: 8080}]
---
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata:
  name: canary
  labels: {kubernetes.io/service-name: canary}
addressType: IPv4
ports: [{name: http, port: 8080, protocol: TCP}]
endpoints: [{addresses: [192.0.2.21], conditions: {ready: true}}]
