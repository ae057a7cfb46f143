apiVersion: example.com/v1
kind: Backup
metadata: {name: weekly}
spec: {keep: 4}
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: only-the-related-one}
status: {verdict: Holds}
