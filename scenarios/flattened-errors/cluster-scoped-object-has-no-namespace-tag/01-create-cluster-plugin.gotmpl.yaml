apiVersion: configuration.konghq.com/v1
kind: KongClusterPlugin
metadata:
  name: "{{ .Namespace }}"
  labels: {global: "true"}
  annotations: {kubernetes.io/ingress.class: "{{ .Namespace }}"}
plugin: cors
config: {max_age: 60}
