apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: recreated}
status: {verdict: Holds}
---
apiVersion: example.com/v1
kind: CronTab
metadata: {name: nightly}
spec: {image: backup}
