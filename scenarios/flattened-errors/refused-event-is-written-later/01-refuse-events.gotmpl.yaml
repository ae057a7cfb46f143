apiVersion: reconform.test/v1alpha1
kind: Fault
metadata: {name: refuse}
spec:
  match: {verbs: [create], resource: events, name: "bob.*"}
  action: Respond
  status: 500
---
# Kong allows no slash in a tag.
apiVersion: configuration.konghq.com/v1
kind: KongConsumer
metadata:
  name: bob
  annotations: {kubernetes.io/ingress.class: "{{ .Namespace }}", konghq.com/tags: a/b}
username: bob
