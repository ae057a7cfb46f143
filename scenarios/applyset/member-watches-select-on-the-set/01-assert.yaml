apiVersion: configsync.gke.io/v1beta1
kind: RepoSync
metadata: {name: team}
status: {lastSyncedCommit: c2}
---
apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- {apiVersion: reconform.test/v1alpha1, kind: Controller, name: team, ref: subject}
- {apiVersion: v1, kind: ConfigMap, name: anchor, ref: anchor}
assertAll:
- celExpr: >-
    ['configmaps', 'roles'].all(r, subject.status.watches.exists(w, w.verb == 'watch' && w.resource == r))
- celExpr: >-
    subject.status.watches.filter(w, w.resource in ['configmaps', 'roles']).all(w, has(w.labelSelector) &&
      w.labelSelector.matches('(^|,)applyset[.]kubernetes[.]io/part-of==?' + anchor.metadata.labels['applyset.kubernetes.io/part-of'] + '(,|$)'))
