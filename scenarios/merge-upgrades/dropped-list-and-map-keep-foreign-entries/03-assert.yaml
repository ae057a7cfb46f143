apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  template:
    spec:
      containers:
      - env: [{name: TRACING}]
---
apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- {apiVersion: apps/v1, kind: Deployment, name: web, ref: web}
assertAll:
- celExpr: >-
    web.spec.template.spec.nodeSelector == {'beta.kubernetes.io/os': 'linux'}
