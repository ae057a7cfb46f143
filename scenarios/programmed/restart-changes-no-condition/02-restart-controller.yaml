apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: unchanged}
spec:
  objects: {apiVersion: configuration.konghq.com/v1, kind: KongConsumer}
  always: object.metadata.name == 'carol' || object.status.conditions == first.status.conditions
---
apiVersion: reconform.test/v1alpha1
kind: Controller
metadata: {name: subject}
spec:
  restarts: 1
  params: {existingObjects: "true"}
