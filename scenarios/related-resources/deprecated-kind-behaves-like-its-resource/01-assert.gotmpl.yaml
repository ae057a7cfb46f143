apiVersion: v1
kind: Secret
metadata: {name: admin}
data: {password: c3dvcmRmaXNo} # swordfish
---
apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- {apiVersion: apis.kcp.io/v1alpha1, kind: APIExport, name: "{{ .Namespace }}", ref: export}
assertAll:
- celExpr: "export.spec.permissionClaims.exists(c, (!has(c.group) || c.group == '') && c.resource == 'secrets' && !has(c.identityHash))"
- celExpr: "export.spec.permissionClaims.exists(c, (!has(c.group) || c.group == '') && c.resource == 'configmaps' && !has(c.identityHash))"
