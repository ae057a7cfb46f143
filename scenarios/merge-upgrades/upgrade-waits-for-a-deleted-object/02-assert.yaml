apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- {apiVersion: kudo.dev/v1beta1, kind: Instance, name: app, ref: app}
assertAll:
- celExpr: app.status.planStatus.upgrade.status == 'IN_PROGRESS'
- celExpr: app.status.planStatus.upgrade.phases[0].steps.exists(s, s.status == 'ERROR' && s.message.contains('settings'))
