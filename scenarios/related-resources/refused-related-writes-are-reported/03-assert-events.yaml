apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: forbidden}
status: {verdict: Holds}
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: frozen}
status: {verdict: Holds}
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: nothing-listed}
status: {verdict: Holds}
