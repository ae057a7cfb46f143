apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: never-programmed}
spec:
  objects: {apiVersion: configuration.konghq.com/v1alpha1, kind: KongVault, name: "{{ .Namespace }}"}
  never: object.?status.?conditions.orValue([]).exists(c, c.type == 'Programmed' && c.status == 'True')
---
apiVersion: configuration.konghq.com/v1alpha1
kind: KongVault
metadata:
  name: "{{ .Namespace }}"
  annotations: {kubernetes.io/ingress.class: "{{ .Namespace }}"}
spec: {backend: env, prefix: secrets}
---
# The Event for this one shows that Kong has judged a configuration with the vault in it.
apiVersion: configuration.konghq.com/v1
kind: KongConsumer
metadata:
  name: dave
  annotations: {kubernetes.io/ingress.class: "{{ .Namespace }}", konghq.com/tags: a/b}
username: dave
