apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- {apiVersion: reconform.test/v1alpha1, kind: Controller, name: rival, ref: rival}
assertAll:
- celExpr: rival.status.metrics.management_conflicts_total >= 1
- celExpr: rival.status.metrics.resource_conflicts_total == 0
