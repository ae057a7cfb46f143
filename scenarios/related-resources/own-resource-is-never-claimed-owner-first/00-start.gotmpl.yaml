apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: never-claimed}
spec:
  cluster: kcp
  objects: {apiVersion: apis.kcp.io/v1alpha1, kind: APIExport, name: "{{ .Namespace }}"}
  never: "object.?spec.?permissionClaims.orValue([]).exists(c, c.resource == 'backups')"
---
apiVersion: reconform.test/v1alpha1
kind: Fault
metadata: {name: schema-held-back}
spec:
  cluster: kcp
  match: {verbs: [create], resource: apiresourceschemas, name: ".*[.]backups[.].*"}
  action: Hold
---
apiVersion: syncagent.kcp.io/v1alpha1
kind: PublishedResource
metadata:
  name: "{{ .Namespace }}-crontabs"
  labels: {agent: "{{ .Namespace }}"}
spec:
  resource: {apiGroup: example.com, kind: CronTab}
---
apiVersion: kuttl.dev/v1beta1
kind: TestStep
apply: [../fixture-workspace.yaml, ../fixture-agent.yaml]
