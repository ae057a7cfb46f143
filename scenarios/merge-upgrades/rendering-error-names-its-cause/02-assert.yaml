apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- {apiVersion: kudo.dev/v1beta1, kind: Instance, name: app, ref: instance}
assertAll:
- celExpr: instance.status.planStatus.upgrade.phases[0].steps[0].message.contains('app.yaml')
- celExpr: instance.status.planStatus.upgrade.phases[0].steps[0].message.contains('UNDECLARED')
