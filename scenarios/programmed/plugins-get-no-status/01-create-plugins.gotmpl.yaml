apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: plugin-has-no-status}
spec:
  objects: {apiVersion: configuration.konghq.com/v1, kind: KongPlugin}
  never: has(object.status)
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: cluster-plugin-has-no-status}
spec:
  objects: {apiVersion: configuration.konghq.com/v1, kind: KongClusterPlugin, name: "{{ .Namespace }}"}
  never: has(object.status)
---
apiVersion: configuration.konghq.com/v1
kind: KongClusterPlugin
metadata:
  name: "{{ .Namespace }}"
  labels: {global: "true"}
  annotations: {kubernetes.io/ingress.class: "{{ .Namespace }}"}
plugin: cors
config: {max_age: 60}
---
apiVersion: configuration.konghq.com/v1
kind: KongPlugin
metadata: {name: limit}
plugin: rate-limiting
config: {minute: 5}
---
apiVersion: configuration.konghq.com/v1
kind: KongConsumer
metadata:
  name: alice
  annotations: {kubernetes.io/ingress.class: "{{ .Namespace }}", konghq.com/plugins: limit}
username: alice
