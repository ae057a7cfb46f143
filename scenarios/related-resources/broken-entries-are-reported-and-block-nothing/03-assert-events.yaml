apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: bad-template}
status: {verdict: Holds}
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: unknown-resource}
status: {verdict: Holds}
