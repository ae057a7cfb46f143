apiVersion: configuration.konghq.com/v1
kind: KongConsumer
metadata: {name: alice}
status:
  conditions:
  - {type: Programmed, status: "True", reason: Programmed, observedGeneration: 1}
---
apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- {apiVersion: reconform.test/v1alpha1, kind: Kong, name: kong, ref: kong}
assertAll:
- celExpr: size(kong.status.names.keyauth_credentials) == 1
