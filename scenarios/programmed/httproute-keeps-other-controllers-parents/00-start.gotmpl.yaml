apiVersion: gateway.networking.k8s.io/v1
kind: GatewayClass
metadata: {name: "{{ .Namespace }}"}
spec: {controllerName: example.test/mesh}
---
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: mesh}
spec:
  gatewayClassName: "{{ .Namespace }}"
  listeners: [{name: http, port: 80, protocol: HTTP}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: classless}
spec:
  gatewayClassName: missing
  listeners: [{name: http, port: 80, protocol: HTTP}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: edge}
spec:
  gatewayClassName: kong
  listeners: [{name: http, port: 80, protocol: HTTP}]
---
apiVersion: kuttl.dev/v1beta1
kind: TestStep
apply: [../fixture-start.yaml, ../../flattened-errors/fixture-web.yaml, ../../flattened-errors/fixture-gateway.yaml]
