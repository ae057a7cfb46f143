apiVersion: reconform.test/v1alpha1
kind: Kong
metadata: {name: kong}
status:
  names:
    plugins: [rate-limiting]
---
apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- {apiVersion: reconform.test/v1alpha1, kind: Kong, name: kong, ref: kong}
assertAll:
- celExpr: size(kong.status.names.targets) == 1
