apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- {apiVersion: kudo.dev/v1beta1, kind: Instance, name: app, ref: app}
assertAll:
- celExpr: app.status.planStatus.update.phases[0].steps.all(step, step.status == 'IN_PROGRESS')
