apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: consumer-keeps-its-reason}
status: {verdict: Holds}
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: route-keeps-its-reason}
status: {verdict: Holds}
