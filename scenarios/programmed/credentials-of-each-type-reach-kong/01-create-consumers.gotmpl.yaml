apiVersion: reconform.test/v1alpha1
kind: Write
metadata: {name: credentials}
spec:
  requests:
  - verb: create
    object:
      apiVersion: v1
      kind: Secret
      metadata: {name: hmac, labels: {konghq.com/credential: hmac-auth}}
      stringData: {username: alice, secret: swordfish}
  - verb: create
    object:
      apiVersion: v1
      kind: Secret
      metadata: {name: jwt, labels: {konghq.com/credential: jwt}}
      stringData: {key: issuer, algorithm: HS384, secret: marlin}
  - verb: create
    object:
      apiVersion: v1
      kind: Secret
      metadata: {name: staff, labels: {konghq.com/credential: acl}}
      stringData: {group: staff}
---
apiVersion: configuration.konghq.com/v1
kind: KongConsumer
metadata:
  name: alice
  annotations: {kubernetes.io/ingress.class: "{{ .Namespace }}"}
username: alice
custom_id: "1"
credentials: [hmac, jwt, staff]
---
apiVersion: configuration.konghq.com/v1
kind: KongConsumer
metadata:
  name: bob
  annotations: {kubernetes.io/ingress.class: "{{ .Namespace }}"}
username: bob
custom_id: "2"
credentials: [staff]
