apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: stays-programmed}
spec:
  objects: {apiVersion: configuration.konghq.com/v1, kind: KongConsumer, name: alice}
  always: object.?status.?conditions.orValue([]).exists(c, c.type == 'Programmed' && c.status == 'True')
---
apiVersion: reconform.test/v1alpha1
kind: Kong
metadata: {name: kong}
spec:
  fault:
    action: Respond
    status: 500
    contentType: application/json
    body: '{"message": "An unexpected error occurred"}'
---
apiVersion: reconform.test/v1alpha1
kind: Controller
metadata: {name: subject}
spec:
  restarts: 1
  params: {existingObjects: "true"}
