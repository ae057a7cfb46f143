apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: never-programmed}
spec:
  objects: {apiVersion: configuration.konghq.com/v1, kind: KongConsumer, name: alice}
  never: >-
    object.username == 'alicia' &&
    object.?status.?conditions.orValue([]).exists(c, c.type == 'Programmed' && c.status == 'True')
---
apiVersion: reconform.test/v1alpha1
kind: Write
metadata: {name: recreate}
spec:
  requests:
  - verb: delete
    object: {apiVersion: configuration.konghq.com/v1, kind: KongConsumer, metadata: {name: alice}}
  - verb: create
    object:
      apiVersion: configuration.konghq.com/v1
      kind: KongConsumer
      metadata:
        name: alice
        annotations: {kubernetes.io/ingress.class: "{{ .Namespace }}", konghq.com/tags: a/b}
      username: alicia
