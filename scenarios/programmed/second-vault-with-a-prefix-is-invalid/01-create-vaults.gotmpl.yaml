apiVersion: configuration.konghq.com/v1alpha1
kind: KongVault
metadata:
  name: "{{ .Namespace }}-first"
  annotations: {kubernetes.io/ingress.class: "{{ .Namespace }}"}
spec: {backend: env, prefix: secrets, config: {prefix: FIRST_}}
---
apiVersion: configuration.konghq.com/v1alpha1
kind: KongVault
metadata:
  name: "{{ .Namespace }}-second"
  annotations: {kubernetes.io/ingress.class: "{{ .Namespace }}"}
spec: {backend: env, prefix: secrets, config: {prefix: SECOND_}}
---
apiVersion: configuration.konghq.com/v1
kind: KongConsumer
metadata:
  name: alice
  annotations: {kubernetes.io/ingress.class: "{{ .Namespace }}"}
username: alice
