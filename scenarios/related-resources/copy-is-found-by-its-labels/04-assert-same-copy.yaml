apiVersion: example.com/v1
kind: CronTab
metadata: {name: first}
spec: {slot: second}
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: one-copy}
status: {verdict: Holds}
