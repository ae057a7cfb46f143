apiVersion: v1
kind: ConfigMap
metadata: {name: settings}
data: {owner: team}
---
apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- {apiVersion: v1, kind: ConfigMap, name: settings, ref: settings}
- {apiVersion: v1, kind: ConfigMap, name: anchor, ref: anchor}
assertAll:
- celExpr: >-
    settings.metadata.labels == {'example.test/tier': 'web'}
- celExpr: >-
    settings.metadata.annotations == {'example.test/contact': 'ops'}
- celExpr: >-
    !has(anchor.metadata.labels) || !('applyset.kubernetes.io/part-of' in anchor.metadata.labels)
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: never-deleted}
status: {verdict: Holds}
