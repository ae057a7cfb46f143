apiVersion: configuration.konghq.com/v1
kind: KongClusterPlugin
metadata:
  name: "{{ .Namespace }}"
  annotations: {kubernetes.io/ingress.class: another}
plugin: rate-limiting
config: {minute: 5}
---
apiVersion: v1
kind: Secret
metadata: {name: settings}
stringData: {other: "max_age: 1"}
---
apiVersion: configuration.konghq.com/v1
kind: KongPlugin
metadata: {name: no-secret}
plugin: cors
configFrom: {secretKeyRef: {name: missing, key: config}}
---
apiVersion: configuration.konghq.com/v1
kind: KongPlugin
metadata: {name: no-key}
plugin: cors
configFrom: {secretKeyRef: {name: settings, key: config}}
---
apiVersion: configuration.konghq.com/v1
kind: KongConsumer
metadata:
  name: alice
  annotations: {kubernetes.io/ingress.class: "{{ .Namespace }}", konghq.com/plugins: "{{ .Namespace }}"}
username: alice
---
apiVersion: configuration.konghq.com/v1
kind: KongConsumer
metadata:
  name: bob
  annotations: {kubernetes.io/ingress.class: "{{ .Namespace }}", konghq.com/plugins: no-secret}
username: bob
---
apiVersion: configuration.konghq.com/v1
kind: KongConsumer
metadata:
  name: carol
  annotations: {kubernetes.io/ingress.class: "{{ .Namespace }}", konghq.com/plugins: no-key}
username: carol
