apiVersion: configsync.gke.io/v1beta1
kind: RootSync
metadata: {name: "{{ .Namespace }}-platform", namespace: config-management-system}
status: {lastSyncedCommit: c2}
---
apiVersion: "{{ .Namespace }}.example.test/v1"
kind: Widget
metadata: {name: gear}
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: recreated}
status: {verdict: Holds}
