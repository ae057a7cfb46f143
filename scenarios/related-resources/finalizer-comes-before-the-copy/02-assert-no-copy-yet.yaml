apiVersion: reconform.test/v1alpha1
kind: Fault
metadata: {name: finalizer-held-back}
status: {hasFired: true}
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: no-copy-yet}
status: {verdict: Holds}
