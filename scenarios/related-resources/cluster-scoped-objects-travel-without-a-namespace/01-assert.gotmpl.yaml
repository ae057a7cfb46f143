apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- {apiVersion: apis.kcp.io/v1alpha1, kind: APIBinding, name: "{{ .Namespace }}", ref: binding}
assertAll:
- celExpr: binding.status.boundResources.exists(r, r.resource == 'zones')
