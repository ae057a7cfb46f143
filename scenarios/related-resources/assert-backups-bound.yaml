apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: backups-bound}
status: {verdict: Holds}
