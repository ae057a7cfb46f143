apiVersion: syncagent.kcp.io/v1alpha1
kind: PublishedResource
metadata:
  name: "{{ .Namespace }}-crontabs"
  labels: {agent: "{{ .Namespace }}"}
spec:
  resource: {apiGroup: example.com, kind: CronTab}
  naming: {name: "{{`{{ .Object.metadata.name }}`}}"}
  related:
  - identifier: down
    origin: kcp
    version: v1
    resource: secrets
    object:
      template: {template: "{{`{{ if eq .Side \"kcp\" }}tenant{{ else }}shared{{ end }}`}}"}
  - identifier: up
    origin: service
    version: v1
    resource: secrets
    object:
      template: {template: "{{`{{ if eq .Side \"kcp\" }}shared{{ else }}provider{{ end }}`}}"}
  - identifier: list
    origin: service
    version: v1
    resource: configmaps
    object:
      reference: {path: spec.settings}
---
apiVersion: v1
kind: Secret
metadata: {name: provider}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: alpha}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: beta}
---
apiVersion: kuttl.dev/v1beta1
kind: TestStep
apply: [../fixture-workspace.yaml, ../fixture-crontabs-bound.yaml, ../fixture-agent.yaml]
assert: [../assert-crontabs-bound.yaml]
