apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- {apiVersion: reconform.test/v1alpha1, kind: Controller, name: team, ref: process}
assertAll:
- celExpr: process.status.exits[size(process.status.exits) - 1].status == 'exit status 0'
