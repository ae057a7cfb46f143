apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- {apiVersion: kudo.dev/v1beta1, kind: Instance, name: app, ref: app}
assertAll:
- celExpr: app.status.conditions.exists(c, c.type == 'Ready' && c.status == 'False' && c.observedGeneration == app.metadata.generation)
- celExpr: >-
    !has(app.status.planStatus.resize) || app.status.planStatus.resize.status != 'COMPLETE'
