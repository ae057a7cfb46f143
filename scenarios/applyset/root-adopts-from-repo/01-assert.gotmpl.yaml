apiVersion: configsync.gke.io/v1beta1
kind: RepoSync
metadata: {name: team}
status:
  sync:
    commit: c1
    errors: [{code: "1060", errorResources: [{name: settings}]}]
---
apiVersion: configsync.gke.io/v1beta1
kind: RootSync
metadata: {name: "{{ .Namespace }}-platform", namespace: config-management-system}
status: {lastSyncedCommit: c1}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: settings}
data: {owner: platform}
---
apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- {apiVersion: v1, kind: ConfigMap, name: settings, ref: settings}
- {apiVersion: v1, kind: ConfigMap, name: platform-anchor, ref: anchor}
assertAll:
- celExpr: settings.metadata.labels['applyset.kubernetes.io/part-of'] == anchor.metadata.labels['applyset.kubernetes.io/part-of']
