apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- {apiVersion: apis.kcp.io/v1alpha1, kind: APIExport, name: "{{ .Namespace }}", ref: export}
assertAll:
- celExpr: "export.spec.permissionClaims.exists(c, c.group == '' && c.resource == 'secrets' && !has(c.identityHash))"
- celExpr: "export.spec.permissionClaims.exists(c, c.group == 'apps' && c.resource == 'deployments' && !has(c.identityHash))"
- celExpr: "export.spec.permissionClaims.exists(c, c.group == '' && c.resource == 'namespaces' && !has(c.identityHash))"
- celExpr: "export.spec.permissionClaims.exists(c, c.group == 'core.kcp.io' && c.resource == 'logicalclusters' && !has(c.identityHash))"
- celExpr: "export.spec.permissionClaims.exists(c, c.group == '' && c.resource == 'events' && !has(c.identityHash))"
- celExpr: "!export.spec.permissionClaims.exists(c, c.resource == 'configmaps')"
