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
        annotations: {kubernetes.io/ingress.class: "{{ .Namespace }}"}
      username: alicia
