apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- {apiVersion: reconform.test/v1alpha1, kind: Kong, name: kong, ref: kong}
- {apiVersion: configuration.konghq.com/v1, kind: KongConsumer, name: bob, ref: bob}
assertAll:
# Either Kong has refused the duplicate, or the controller has kept it out.
- celExpr: kong.status.rejected >= 1 || bob.status.conditions.exists(c, c.reason == 'Invalid')
