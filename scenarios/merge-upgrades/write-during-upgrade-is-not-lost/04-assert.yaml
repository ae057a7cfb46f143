apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- {apiVersion: apps/v1, kind: Deployment, name: web, ref: web}
assertAll:
- celExpr: size(web.spec.template.spec.containers) == 2
- celExpr: web.spec.template.spec.containers.exists(c, c.image == 'example.test/app:2')
- celExpr: web.spec.template.spec.containers.exists(c, c.image == 'example.test/sidecar:1')
