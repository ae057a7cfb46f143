# Shared by all scenarios. Each has its own Gateway, which only its own subject watches.
apiVersion: gateway.networking.k8s.io/v1
kind: GatewayClass
metadata:
  name: kong
  annotations: {konghq.com/gatewayclass-unmanaged: "true"}
spec: {controllerName: konghq.com/kic-gateway-controller}
