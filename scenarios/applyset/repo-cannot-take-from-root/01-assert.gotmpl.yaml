apiVersion: configsync.gke.io/v1beta1
kind: RepoSync
metadata: {name: team}
status:
  sync:
    commit: c1
    errors:
    - code: "1060"
      errorResources:
      - {gvk: {group: "", version: v1, kind: ConfigMap}, namespace: "{{ .Namespace }}", name: settings, sourcePath: settings.yaml}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: settings}
data: {owner: platform}
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: not-taken}
status: {verdict: Holds}
