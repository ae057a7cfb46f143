apiVersion: example.com/v1
kind: CronTab
spec: {settings: tuning}
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: no-copy}
status: {verdict: Holds}
