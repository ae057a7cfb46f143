apiVersion: configuration.konghq.com/v1
kind: KongConsumer
metadata: {name: alice}
status:
  conditions:
  - {type: Programmed, status: "True", reason: Programmed}
---
apiVersion: configuration.konghq.com/v1
kind: KongConsumer
metadata: {name: bob}
status:
  conditions:
  - {type: Programmed, status: "True", reason: Programmed}
---
apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- {apiVersion: reconform.test/v1alpha1, kind: Kong, name: kong, ref: kong}
assertAll:
- celExpr: kong.status.entities.hmacauth_credentials.map(c, [c.username, c.secret]) == [['alice', 'swordfish']]
- celExpr: kong.status.entities.jwt_secrets.map(c, [c.key, c.algorithm, c.secret]) == [['issuer', 'HS384', 'marlin']]
- celExpr: kong.status.entities.acls.map(c, c.group) == ['staff', 'staff']
