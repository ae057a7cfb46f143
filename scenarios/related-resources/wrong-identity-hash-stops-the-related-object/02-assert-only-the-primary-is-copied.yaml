apiVersion: example.com/v1
kind: CronTab
spec: {ticket: slow-backups}
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: no-copy}
status: {verdict: Holds}
