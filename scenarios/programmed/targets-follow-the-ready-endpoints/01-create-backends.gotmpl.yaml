apiVersion: reconform.test/v1alpha1
kind: Write
metadata: {name: backends}
spec:
  requests:
  - verb: create
    object:
      apiVersion: v1
      kind: Service
      metadata:
        name: web
        annotations: {konghq.com/retries: "2", konghq.com/read-timeout: "1500", konghq.com/path: /v1, konghq.com/host-header: web.example}
      spec:
        clusterIP: None
        ports: [{name: admin, port: 81, targetPort: 9090}, {name: http, port: 80, targetPort: 8080}]
  - verb: create
    object:
      apiVersion: discovery.k8s.io/v1
      kind: EndpointSlice
      metadata: {name: web, labels: {kubernetes.io/service-name: web}}
      addressType: IPv4
      ports: [{name: admin, port: 9090}, {name: http, port: 8080}]
      endpoints:
      - {addresses: [192.0.2.20], conditions: {ready: true}}
      - {addresses: [192.0.2.21], conditions: {ready: false}}
  - verb: create
    object:
      apiVersion: discovery.k8s.io/v1
      kind: EndpointSlice
      metadata: {name: portless, labels: {kubernetes.io/service-name: web}}
      addressType: IPv4
      ports: [{name: http}]
      endpoints: [{addresses: [192.0.2.22]}]
  - verb: create
    object:
      apiVersion: v1
      kind: Service
      metadata: {name: legacy}
      spec: {type: ExternalName, externalName: legacy.example, ports: [{port: 80}]}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: shop}
spec:
  ingressClassName: "{{ .Namespace }}"
  rules:
  - http:
      paths:
      - {path: /shop, pathType: Prefix, backend: {service: {name: web, port: {number: 80}}}}
      - {path: /old, pathType: Prefix, backend: {service: {name: legacy, port: {number: 80}}}}
