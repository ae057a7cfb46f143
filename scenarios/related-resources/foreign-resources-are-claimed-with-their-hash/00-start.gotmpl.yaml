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
    identityHash: abc
    projection: {group: helpdesk.example.com, version: v1, resource: tickets}
    object:
      reference: {path: spec.case}
  - identifier: invoice
    origin: kcp
    group: billing.example.com
    version: v1
    resource: invoices
    identityHash: def
    projection: {group: support.example.com, version: v1beta1, resource: cases}
    object:
      reference: {path: spec.invoice}
---
apiVersion: kuttl.dev/v1beta1
kind: TestStep
apply: [../fixture-workspace.yaml, ../fixture-agent.yaml]
