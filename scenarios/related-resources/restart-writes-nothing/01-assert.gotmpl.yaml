apiVersion: v1
kind: Secret
metadata: {name: admin}
---
apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- {apiVersion: example.com/v1, kind: CronTab, name: nightly, ref: nightly}
- {apiVersion: apis.kcp.io/v1alpha1, kind: APIExport, name: "{{ .Namespace }}", ref: export}
assertAll:
- celExpr: >-
    'related-resources.syncagent.kcp.io/login.0' in nightly.metadata.annotations
- celExpr: size(export.spec.latestResourceSchemas) == 1
