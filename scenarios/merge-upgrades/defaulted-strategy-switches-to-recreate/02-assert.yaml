apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- {apiVersion: apps/v1, kind: Deployment, name: web, ref: web}
assertAll:
- celExpr: >-
    web.spec.strategy == {'type': 'Recreate'}
