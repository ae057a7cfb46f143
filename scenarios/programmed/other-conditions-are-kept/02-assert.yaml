apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- {apiVersion: configuration.konghq.com/v1, kind: KongConsumer, name: alice, ref: alice}
assertAll:
- celExpr: alice.status.conditions.exists(c, c.type == 'Programmed' && c.status == 'True' && c.observedGeneration == 2)
- celExpr: alice.status.conditions.exists(c, c.type == 'Audited')
