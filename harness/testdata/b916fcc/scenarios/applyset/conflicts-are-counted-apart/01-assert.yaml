apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- {apiVersion: reconform.test/v1alpha1, kind: Controller, name: team, ref: team}
assertAll:
- celExpr: team.status.metrics.resource_conflicts_total >= 1
- celExpr: team.status.metrics.management_conflicts_total == 0
