apiVersion: kuttl.dev/v1beta1
kind: TestStep
delete:
- {apiVersion: reconform.test/v1alpha1, kind: Invariant, name: no-push}
- {apiVersion: reconform.test/v1alpha1, kind: Invariant, name: no-repeat}
---
apiVersion: configuration.konghq.com/v1
kind: KongConsumer
metadata:
  name: bob
  annotations: {kubernetes.io/ingress.class: "{{ .Namespace }}"}
username: bob
