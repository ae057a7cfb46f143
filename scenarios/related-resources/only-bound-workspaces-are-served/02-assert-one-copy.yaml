apiVersion: example.com/v1
kind: CronTab
metadata: {name: nightly}
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: not-yet}
status: {verdict: Holds}
