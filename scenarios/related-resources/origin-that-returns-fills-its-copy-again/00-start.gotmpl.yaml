apiVersion: syncagent.kcp.io/v1alpha1
kind: PublishedResource
metadata:
  name: "{{ .Namespace }}-crontabs"
  labels: {agent: "{{ .Namespace }}"}
spec:
  resource: {apiGroup: example.com, kind: CronTab}
  naming: {name: "{{`{{ .Object.metadata.name }}`}}"}
  related:
  - identifier: settings
    origin: service
    version: v1
    resource: configmaps
    cleanup: true
    object:
      selector:
        matchLabels: {colour: "{{`{{ .RemoteObject.spec.colour }}`}}"}
        rewrite: {template: {template: settings}}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: blue, labels: {colour: blue}}
data: {from: blue}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: green, labels: {colour: green}}
data: {from: green}
---
apiVersion: kuttl.dev/v1beta1
kind: TestStep
apply: [../fixture-workspace.yaml, ../fixture-crontabs-bound.yaml, ../fixture-agent.yaml]
assert: [../assert-crontabs-bound.yaml]
