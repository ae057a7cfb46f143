apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
  labels: {heritage: kudo, kudo.dev/operator: shop, kudo.dev/instance: app}
  annotations: {kudo.dev/plan: deploy, kudo.dev/phase: main, kudo.dev/step: all}
  ownerReferences: [{kind: Instance, name: app, controller: true}]
---
apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- {apiVersion: v1, kind: ConfigMap, name: settings, ref: settings}
- {apiVersion: kudo.dev/v1beta1, kind: Instance, name: app, ref: instance}
assertAll:
- celExpr: settings.metadata.annotations['kudo.dev/last-plan-execution-uid'] == instance.status.planStatus.deploy.uid
