apiVersion: syncagent.kcp.io/v1alpha1
kind: PublishedResource
metadata:
  name: "{{ .Namespace }}-crontabs"
  labels: {agent: "{{ .Namespace }}"}
spec:
  resource: {apiGroup: example.com, kind: CronTab}
  related:
  - identifier: case
    origin: service
    group: support.example.com
    version: v1beta1
    resource: cases
    identityHash: "{{ sha256sum (print .Namespace `-tickets`) }}"
    projection: {group: helpdesk.example.com, version: v1, resource: tickets}
    object:
      reference: {path: spec.case}
---
apiVersion: support.example.com/v1beta1
kind: Case
metadata: {name: disk-full}
spec: {priority: low}
---
apiVersion: kuttl.dev/v1beta1
kind: TestStep
apply: [../fixture-workspace.yaml, ../fixture-foreign-tickets.yaml, ../fixture-crontabs-bound.yaml, ../fixture-agent.yaml]
assert: [../assert-crontabs-bound.yaml]
