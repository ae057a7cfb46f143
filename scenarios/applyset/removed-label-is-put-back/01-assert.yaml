apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- {apiVersion: v1, kind: ConfigMap, name: settings, ref: settings}
- {apiVersion: v1, kind: ConfigMap, name: anchor, ref: anchor}
assertAll:
- celExpr: settings.metadata.labels['applyset.kubernetes.io/part-of'] == anchor.metadata.labels['applyset.kubernetes.io/part-of']
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: never-deleted}
status: {verdict: Holds}
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: no-error}
status: {verdict: Holds}
