apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- {apiVersion: reconform.test/v1alpha1, kind: Controller, name: subject, ref: subject}
assertAll:
- celExpr: subject.status.writes.all(w, w.name == 'bystander')
