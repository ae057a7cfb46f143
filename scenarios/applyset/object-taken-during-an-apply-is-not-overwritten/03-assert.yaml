apiVersion: configsync.gke.io/v1beta1
kind: RepoSync
metadata: {name: team}
status:
  sync: {commit: c2, errors: [{code: "1060"}]}
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: stays-the-rivals}
status: {verdict: Holds}
