apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- {apiVersion: apis.kcp.io/v1alpha1, kind: APIExport, name: "{{ .Namespace }}", ref: export}
assertAll:
- celExpr: "export.spec.permissionClaims.exists(c, (!has(c.group) || c.group == '') && c.resource == 'namespaces' && !has(c.identityHash))"
- celExpr: "!has(export.spec.latestResourceSchemas) || !export.spec.latestResourceSchemas.exists(s, s.contains('.backups.'))"
