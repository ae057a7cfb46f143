apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- {apiVersion: syncagent.kcp.io/v1alpha1, kind: PublishedResource, name: "{{ .Namespace }}-crontabs", ref: crontabs}
assertAll:
- celExpr: has(crontabs.status.resourceSchemaName)
