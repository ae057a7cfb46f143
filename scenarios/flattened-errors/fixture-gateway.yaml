# The Gateway kong, and the Service that maps its listener to Kong's proxy port.
apiVersion: v1
kind: Service
metadata: {name: kong-proxy}
spec:
  clusterIP: None
  ports: [{name: http, port: 80, targetPort: 8000}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: kong}
spec:
  gatewayClassName: kong
  listeners: [{name: http, port: 80, protocol: HTTP}]
