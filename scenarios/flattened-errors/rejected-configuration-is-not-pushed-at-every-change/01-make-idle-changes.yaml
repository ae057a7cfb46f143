# A restart or a fault may bring a few pushes. Each of the changes would bring one.
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: few-pushes}
spec:
  objects: {apiVersion: reconform.test/v1alpha1, kind: Kong, name: kong}
  always: object.status.pushes - first.status.pushes < 4
---
apiVersion: kuttl.dev/v1beta1
kind: TestStep
apply: [../fixture-idle-changes.yaml]
