apiVersion: syncagent.kcp.io/v1alpha1
kind: PublishedResource
metadata:
  name: "{{ .Namespace }}-crontabs"
  labels: {agent: "{{ .Namespace }}"}
spec:
  resource: {apiGroup: example.com, kind: CronTab}
  naming: {namespace: "{{ .Namespace }}", name: "{{`{{ .Object.metadata.name }}`}}"}
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: not-yet}
spec:
  objects: {apiVersion: example.com/v1, kind: CronTab, name: early}
  never: "true"
---
apiVersion: kuttl.dev/v1beta1
kind: TestStep
apply: [../fixture-workspace.yaml, ../fixture-agent.yaml]
