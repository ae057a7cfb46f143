apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- {apiVersion: example.com/v1, kind: CronTab, name: nightly, ref: primary}
assertAll:
- celExpr: "primary.status == {'phase': 'Done'}"
