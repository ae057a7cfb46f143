apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- {apiVersion: apis.kcp.io/v1alpha1, kind: APIExport, name: "{{ .Namespace }}", ref: export}
assertAll:
- celExpr: "export.spec.permissionClaims.exists(c, c.group == 'helpdesk.example.com' && c.resource == 'tickets' && c.identityHash == '5fdf7c7aaf407fd1594566869803f565bb84d22156cef5c445d2ee13ac2cfca6')"
