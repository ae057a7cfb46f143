apiVersion: example.com/v1
kind: CronTab
metadata: {name: new-er-monthly}
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: no-old-rules}
status: {verdict: Holds}
