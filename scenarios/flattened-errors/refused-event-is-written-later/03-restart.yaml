apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: counted-again}
spec:
  objects: {apiVersion: v1, kind: Event}
  sometime: object.involvedObject.name == 'bob' && (object.count > 1 || object.metadata.uid != first.metadata.uid)
---
apiVersion: reconform.test/v1alpha1
kind: Controller
metadata: {name: subject}
spec:
  restarts: 1
  params: {existingObjects: "true"}
