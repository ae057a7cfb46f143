apiVersion: v1
kind: ConfigMap
metadata: {name: settings}
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: no-warning}
status: {verdict: Holds}
