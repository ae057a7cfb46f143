apiVersion: configsync.gke.io/v1beta1
kind: RepoSync
metadata: {name: team}
status: {lastSyncedCommit: c2}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: last}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: settings}
data: {owner: changed}
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: recreated}
status: {verdict: Holds}
