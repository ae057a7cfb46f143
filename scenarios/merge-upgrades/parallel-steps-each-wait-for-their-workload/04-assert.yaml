apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- {apiVersion: kudo.dev/v1beta1, kind: Instance, name: app, ref: app}
assertAll:
- celExpr: size(app.status.planStatus) == 3
- celExpr: app.status.planStatus.deploy.status == 'COMPLETE' && app.status.planStatus.update.status == 'FATAL_ERROR'
