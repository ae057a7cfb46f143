apiVersion: v1
kind: Secret
metadata: {name: shared}
---
apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- {apiVersion: example.com/v1, kind: CronTab, name: nightly, ref: primary}
assertAll:
- celExpr: size(primary.metadata.annotations.filter(key, key.startsWith('related-resources.syncagent.kcp.io/'))) == 3
- celExpr: primary.metadata.annotations['related-resources.syncagent.kcp.io/list.0'].contains('alpha')
