apiVersion: configuration.konghq.com/v1alpha1
kind: KongVault
metadata:
  name: "{{ .Namespace }}"
  annotations: {kubernetes.io/ingress.class: "{{ .Namespace }}"}
spec: {backend: nope, prefix: secrets}
