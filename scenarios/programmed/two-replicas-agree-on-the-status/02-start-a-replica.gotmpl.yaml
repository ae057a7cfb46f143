apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: condition-stays}
spec:
  objects: {apiVersion: configuration.konghq.com/v1, kind: KongConsumer, name: alice}
  always: object.status == first.status
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: address-stays}
spec:
  objects: {apiVersion: networking.k8s.io/v1, kind: Ingress, name: shop}
  always: object.status == first.status
---
apiVersion: reconform.test/v1alpha1
kind: Controller
metadata: {name: replica}
spec:
  profile: programmed
  params: {existingObjects: "true"}
---
apiVersion: configuration.konghq.com/v1
kind: KongConsumer
metadata:
  name: bob
  annotations: {kubernetes.io/ingress.class: "{{ .Namespace }}"}
username: bob
