{{ $cert := genSelfSignedCertWithKey "shop.example" nil (list "shop.example") 1 (genPrivateKey "ecdsa") -}}
# Kong allows no slash in a tag.
apiVersion: v1
kind: Service
metadata:
  name: blog
  annotations: {konghq.com/tags: a/b}
spec:
  clusterIP: None
  ports: [{name: http, port: 80}]
---
apiVersion: v1
kind: Secret
metadata:
  name: shop-tls
  annotations: {konghq.com/tags: a/b}
type: kubernetes.io/tls
data:
  tls.crt: "{{ $cert.Cert | b64enc }}"
  tls.key: "{{ $cert.Key | b64enc }}"
---
apiVersion: v1
kind: Secret
metadata:
  name: alice-key
  labels: {konghq.com/credential: key-auth}
  annotations: {konghq.com/tags: a/b}
stringData: {key: swordfish}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: blog}
spec:
  ingressClassName: "{{ .Namespace }}"
  defaultBackend: {service: {name: blog, port: {number: 80}}}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: shop}
spec:
  ingressClassName: "{{ .Namespace }}"
  tls: [{hosts: [shop.example], secretName: shop-tls}]
  rules:
  - host: shop.example
    http:
      paths:
      - {path: /shop, pathType: Prefix, backend: {service: {name: web, port: {number: 80}}}}
---
apiVersion: configuration.konghq.com/v1
kind: KongConsumer
metadata:
  name: alice
  annotations: {kubernetes.io/ingress.class: "{{ .Namespace }}"}
username: alice
credentials: [alice-key]
---
apiVersion: configuration.konghq.com/v1
kind: KongConsumer
metadata:
  name: carol
  annotations: {kubernetes.io/ingress.class: "{{ .Namespace }}"}
username: carol
