apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- {apiVersion: reconform.test/v1alpha1, kind: Kong, name: kong, ref: kong}
- {apiVersion: reconform.test/v1alpha1, kind: Invariant, name: warned, ref: warned}
assertAll:
- celExpr: warned.status.verdict == 'Holds' || size(kong.status.names.targets) == 2
