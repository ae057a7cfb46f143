apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: nameless}
status: {verdict: Holds}
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: homeless}
status: {verdict: Holds}
