apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- {apiVersion: kudo.dev/v1beta1, kind: Instance, name: app, ref: instance}
assertAll:
- celExpr: instance.status.planStatus.upgrade.phases[0].steps[0].status in ['ERROR', 'FATAL_ERROR']
