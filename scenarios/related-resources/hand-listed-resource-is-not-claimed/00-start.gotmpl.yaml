apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: never-claimed}
spec:
  cluster: kcp
  objects: {apiVersion: apis.kcp.io/v1alpha1, kind: APIExport, name: "{{ .Namespace }}"}
  never: "object.?spec.?permissionClaims.orValue([]).exists(c, c.resource == 'tickets')"
---
apiVersion: kuttl.dev/v1beta1
kind: TestStep
apply: [../fixture-workspace.yaml, ../fixture-agent.yaml]
