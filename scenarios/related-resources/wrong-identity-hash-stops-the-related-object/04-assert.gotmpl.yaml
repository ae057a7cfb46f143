apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- {apiVersion: apis.kcp.io/v1alpha1, kind: APIExport, name: "{{ .Namespace }}", ref: export}
assertAll:
- celExpr: "export.spec.permissionClaims.exists(c, c.resource == 'tickets' && c.identityHash == '{{ sha256sum (print .Namespace `-tickets`) }}')"
