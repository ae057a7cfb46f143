apiVersion: reconform.test/v1alpha1
kind: Kong
metadata: {name: kong}
status:
  names:
    consumers: [alice, bob]
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: never-rolled-back}
status: {verdict: Holds}
