apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- {apiVersion: reconform.test/v1alpha1, kind: Write, name: attempts, ref: attempts}
assertAll:
- celExpr: "attempts.status.answers[0].message.contains('must specify either kind (deprecated) or group, version, resource')"
- celExpr: "attempts.status.answers[1].message.contains('resource and version must be configured together or not at all')"
- celExpr: "attempts.status.answers[2].message.contains('configuring a group also requires a version and resource')"
- celExpr: "attempts.status.answers[3].message.contains('identity hashes can only be used with GVRs')"
- celExpr: "attempts.status.answers[4].message.contains('exactly one of byOwner or bySelector must be set')"
- celExpr: "attempts.status.answers[5].message.contains('watch must be configured when origin is service and syncStatus is true')"
