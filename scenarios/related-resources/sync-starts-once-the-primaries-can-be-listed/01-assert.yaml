apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- {apiVersion: reconform.test/v1alpha1, kind: Fault, name: outage, ref: outage}
assertAll:
- celExpr: outage.status.fired >= 1
