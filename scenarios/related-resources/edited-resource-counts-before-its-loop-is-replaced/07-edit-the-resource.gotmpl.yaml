apiVersion: reconform.test/v1alpha1
kind: Fault
metadata: {name: outage}
spec:
  match: {verbs: [list], resource: publishedresources}
  action: Respond
  status: 500
---
apiVersion: syncagent.kcp.io/v1alpha1
kind: PublishedResource
metadata:
  name: "{{ .Namespace }}-crontabs"
  labels: {agent: "{{ .Namespace }}"}
spec:
  naming: {name: "new-er-{{`{{ .Object.metadata.name }}`}}"}
