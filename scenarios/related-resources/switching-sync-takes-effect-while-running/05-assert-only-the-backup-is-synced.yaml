apiVersion: example.com/v1
kind: Backup
spec: {keep: 4}
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: no-late-copy}
status: {verdict: Holds}
