apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- {apiVersion: v1, kind: Secret, name: login, ref: login}
assertAll:
- celExpr: >-
    login.data == {'password': 'bWFybGlu'} && !has(login.metadata.finalizers)
