apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- {apiVersion: example.com/v1, kind: CronTab, name: weekly, ref: weekly}
assertAll:
- celExpr: >-
    'related-resources.syncagent.kcp.io/mark.0' in weekly.metadata.annotations
