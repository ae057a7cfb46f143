apiVersion: configsync.gke.io/v1beta1
kind: RepoSync
metadata: {name: team}
status:
  sync:
    commit: c2
    errors: [{code: "1060", errorResources: [{name: foreign}]}]
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: untouched}
status: {verdict: Holds}
