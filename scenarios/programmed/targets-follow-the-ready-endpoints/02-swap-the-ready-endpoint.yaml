apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata: {name: web}
endpoints:
- {addresses: [192.0.2.20], conditions: {ready: false}}
- {addresses: [192.0.2.21], conditions: {ready: true}}
