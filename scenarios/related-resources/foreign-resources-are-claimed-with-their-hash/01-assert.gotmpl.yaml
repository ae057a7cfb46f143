apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- {apiVersion: apis.kcp.io/v1alpha1, kind: APIExport, name: "{{ .Namespace }}", ref: export}
assertAll:
- celExpr: "export.spec.permissionClaims.exists(c, c.group == 'helpdesk.example.com' && c.resource == 'tickets' && c.identityHash == 'abc')"
- celExpr: "export.spec.permissionClaims.exists(c, c.group == 'billing.example.com' && c.resource == 'invoices' && c.identityHash == 'def')"
- celExpr: "!export.spec.permissionClaims.exists(c, c.resource == 'cases')"
