apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: forbidden}
status: {verdict: Holds}
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: not-missing}
status: {verdict: Holds}
