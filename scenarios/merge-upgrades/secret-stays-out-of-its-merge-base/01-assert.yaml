apiVersion: v1
kind: Secret
metadata: {name: login}
data: {user: YWRtaW4=, password: c3dvcmRmaXNo}
---
apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- {apiVersion: v1, kind: Secret, name: login, ref: login}
assertAll:
- celExpr: >-
    ['"kind":"Secret"', '"apiVersion":"v1"', '"password"'].all(part,
    login.metadata.annotations['kudo.dev/last-applied-configuration'].contains(part))
- celExpr: >-
    !login.metadata.annotations['kudo.dev/last-applied-configuration'].matches('swordfish|c3dvcmRmaXNo|YWRtaW4')
