apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- {apiVersion: apis.kcp.io/v1alpha1, kind: APIExport, name: "{{ .Namespace }}", ref: export}
assertAll:
- celExpr: "export.spec.permissionClaims.exists(c, (!has(c.group) || c.group == '') && c.resource == 'secrets' && !has(c.identityHash))"
- celExpr: "export.spec.permissionClaims.exists(c, c.group == 'rbac.authorization.k8s.io' && c.resource == 'roles' && !has(c.identityHash))"
- celExpr: "export.spec.permissionClaims.exists(c, (!has(c.group) || c.group == '') && c.resource == 'namespaces' && !has(c.identityHash))"
- celExpr: "export.spec.permissionClaims.exists(c, c.group == 'core.kcp.io' && c.resource == 'logicalclusters' && !has(c.identityHash))"
- celExpr: "export.spec.permissionClaims.exists(c, (!has(c.group) || c.group == '') && c.resource == 'events' && !has(c.identityHash))"
- celExpr: "!export.spec.permissionClaims.exists(c, c.resource == 'configmaps')"
