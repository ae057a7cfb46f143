apiVersion: reconform.test/v1alpha1
kind: Write
metadata: {name: list-by-hand}
spec:
  cluster: kcp
  requests:
  - verb: patch
    object:
      apiVersion: apis.kcp.io/v1alpha1
      kind: APIExport
      metadata: {name: $(NAMESPACE)}
      spec:
        latestResourceSchemas: [by-hand.tickets.helpdesk.example.com]
---
apiVersion: syncagent.kcp.io/v1alpha1
kind: PublishedResource
metadata:
  name: "{{ .Namespace }}-crontabs"
  labels: {agent: "{{ .Namespace }}"}
spec:
  resource: {apiGroup: example.com, kind: CronTab}
  related:
  - identifier: ticket
    origin: kcp
    group: helpdesk.example.com
    version: v1
    resource: tickets
    object:
      reference: {path: spec.ticket}
