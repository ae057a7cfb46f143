apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- {apiVersion: kudo.dev/v1beta1, kind: Instance, name: app, ref: instance}
- {apiVersion: reconform.test/v1alpha1, kind: Invariant, name: guard, ref: guard}
assertAll:
- celExpr: instance.status.planStatus.upgrade.phases[0].steps[0].status in ['ERROR', 'FATAL_ERROR']
- celExpr: instance.status.planStatus.upgrade.phases[0].steps[0].message != ''
- celExpr: guard.status.verdict == 'Holds'
