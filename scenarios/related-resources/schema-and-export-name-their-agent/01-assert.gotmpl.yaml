apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- {apiVersion: apis.kcp.io/v1alpha1, kind: APIExport, name: "{{ .Namespace }}", ref: export}
assertAll:
- celExpr: "export.spec.latestResourceSchemas[0].matches('^v[0-9a-f]{8}[.]crontabs[.]{{ .Namespace }}[.]example[.]com$')"
---
apiVersion: apis.kcp.io/v1alpha1
kind: APIExport
metadata:
  name: "{{ .Namespace }}"
  annotations: {syncagent.kcp.io/agent-name: "{{ .Namespace }}"}
spec:
  permissionClaims:
  - {resource: configmaps, all: true}
  - {resource: events, all: true}
  - {resource: namespaces, all: true}
  - {resource: secrets, all: true}
---
apiVersion: apis.kcp.io/v1alpha1
kind: APIResourceSchema
metadata:
  labels: {syncagent.kcp.io/agent-name: "{{ .Namespace }}"}
  annotations: {syncagent.kcp.io/agent-name: "{{ .Namespace }}", syncagent.kcp.io/source-generation: "1"}
spec: {group: "{{ .Namespace }}.example.com"}
