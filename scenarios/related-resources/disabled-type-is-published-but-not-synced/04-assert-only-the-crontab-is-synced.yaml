apiVersion: example.com/v1
kind: CronTab
spec: {image: backup}
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: no-copy}
status: {verdict: Holds}
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: no-finalizer}
status: {verdict: Holds}
