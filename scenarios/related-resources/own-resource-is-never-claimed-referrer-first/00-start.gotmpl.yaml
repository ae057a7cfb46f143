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
  action: Respond
  status: 503
---
# Both exist before the agent starts. The referrer is older, and first in a list.
apiVersion: syncagent.kcp.io/v1alpha1
kind: PublishedResource
metadata:
  name: "{{ .Namespace }}-a-referrer"
  labels: {agent: "{{ .Namespace }}"}
spec:
  resource: {apiGroup: example.com, kind: CronTab}
  related:
  - identifier: backup
    origin: service
    group: example.com
    version: v1
    resource: backups
    projection: {group: "{{ .Namespace }}.example.com"}
    object:
      reference: {path: spec.backup}
---
apiVersion: syncagent.kcp.io/v1alpha1
kind: PublishedResource
metadata:
  name: "{{ .Namespace }}-b-owner"
  labels: {agent: "{{ .Namespace }}"}
spec:
  resource: {apiGroup: example.com, kind: Backup}
  projection: {group: "{{ .Namespace }}.example.com"}
---
apiVersion: kuttl.dev/v1beta1
kind: TestStep
apply: [../fixture-workspace.yaml, ../fixture-agent.yaml]
