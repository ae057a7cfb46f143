apiVersion: configuration.konghq.com/v1alpha1
kind: KongVault
metadata: {name: "{{ .Namespace }}-second"}
status:
  conditions:
  - {type: Programmed, status: "False", reason: Invalid}
---
apiVersion: configuration.konghq.com/v1
kind: KongConsumer
metadata: {name: alice}
status:
  conditions:
  - {type: Programmed, status: "True", reason: Programmed}
---
apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- {apiVersion: reconform.test/v1alpha1, kind: Kong, name: kong, ref: kong}
assertAll:
- celExpr: kong.status.entities.vaults.map(v, v.config.prefix) == ['FIRST_']
