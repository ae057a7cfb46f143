apiVersion: reconform.test/v1alpha1
kind: Kong
metadata: {name: kong}
status:
  names:
    consumers: [alice]
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: no-innocent-is-blamed}
status: {verdict: Holds}
