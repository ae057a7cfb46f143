apiVersion: configsync.gke.io/v1beta1
kind: RepoSync
metadata: {name: team}
status: {lastSyncedCommit: c1}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: short}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: json}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: first}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: second}
