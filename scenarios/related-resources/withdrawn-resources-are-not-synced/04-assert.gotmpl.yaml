apiVersion: example.com/v1
kind: Backup
---
apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- {apiVersion: syncagent.kcp.io/v1alpha1, kind: PublishedResource, name: "{{ .Namespace }}-cases", ref: cases}
assertAll:
- celExpr: >-
    !has(cases.status)
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: no-copy}
status: {verdict: Holds}
