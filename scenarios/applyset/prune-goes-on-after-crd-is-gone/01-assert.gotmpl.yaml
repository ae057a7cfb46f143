apiVersion: configsync.gke.io/v1beta1
kind: RepoSync
metadata: {name: team}
status: {lastSyncedCommit: c2}
---
apiVersion: "{{ .Namespace }}.example.test/v1"
kind: Widget
metadata: {name: gear}
