apiVersion: v1
kind: ConfigMap
metadata: {name: settings}
data: {owner: team, added: by-hand}
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: never-deleted}
status: {verdict: Holds}
