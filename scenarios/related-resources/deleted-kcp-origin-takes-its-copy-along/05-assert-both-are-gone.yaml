apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: origin-goes}
status: {verdict: Holds}
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: copy-goes}
status: {verdict: Holds}
