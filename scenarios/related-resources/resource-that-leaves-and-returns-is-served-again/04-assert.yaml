apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: not-served}
status: {verdict: Holds}
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: same-schema}
status: {verdict: Holds}
