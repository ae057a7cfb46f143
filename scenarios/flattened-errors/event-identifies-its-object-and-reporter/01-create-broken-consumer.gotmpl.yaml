apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: uid-is-given}
spec:
  objects: {apiVersion: v1, kind: Event}
  sometime: object.involvedObject.kind == 'KongConsumer' && object.involvedObject.?uid.orValue('') != ''
---
# Kong allows no slash in a tag.
apiVersion: configuration.konghq.com/v1
kind: KongConsumer
metadata:
  name: alice
  annotations: {kubernetes.io/ingress.class: "{{ .Namespace }}", konghq.com/tags: a/b}
username: alice
