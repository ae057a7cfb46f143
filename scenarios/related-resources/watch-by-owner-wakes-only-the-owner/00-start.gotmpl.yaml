apiVersion: syncagent.kcp.io/v1alpha1
kind: PublishedResource
metadata:
  name: "{{ .Namespace }}-crontabs"
  labels: {agent: "{{ .Namespace }}"}
spec:
  resource: {apiGroup: example.com, kind: CronTab}
  naming: {name: "{{`{{ .Object.metadata.name }}`}}"}
  related:
  - identifier: login
    origin: service
    version: v1
    resource: secrets
    watch: {byOwner: {}}
    object:
      template: {template: admin}
---
apiVersion: example.com/v1
kind: CronTab
metadata: {name: stranger}
---
apiVersion: example.com/v1
kind: Backup
metadata: {name: nightly}
---
apiVersion: kuttl.dev/v1beta1
kind: TestStep
apply: [../fixture-workspace.yaml, ../fixture-crontabs-bound.yaml, ../fixture-agent.yaml]
assert: [../assert-crontabs-bound.yaml]
