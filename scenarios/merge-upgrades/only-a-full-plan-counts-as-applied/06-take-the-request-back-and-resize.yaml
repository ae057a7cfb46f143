apiVersion: kudo.dev/v1beta1
kind: Instance
metadata: {name: app}
spec: {planExecution: null}
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: stays-sound}
spec:
  objects: {apiVersion: kudo.dev/v1beta1, kind: Instance, name: app}
  never: object.status.conditions.exists(c, c.type == 'Ready' && c.status == 'False')
---
apiVersion: kudo.dev/v1beta1
kind: Instance
metadata: {name: app}
spec: {parameters: {SIZE: "3"}}
