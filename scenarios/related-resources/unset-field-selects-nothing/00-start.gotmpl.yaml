apiVersion: syncagent.kcp.io/v1alpha1
kind: PublishedResource
metadata:
  name: "{{ .Namespace }}-crontabs"
  labels: {agent: "{{ .Namespace }}"}
spec:
  resource: {apiGroup: example.com, kind: CronTab}
  related:
  - identifier: by-label
    origin: service
    version: v1
    resource: secrets
    object:
      selector:
        matchLabels: {"{{`{{ .RemoteObject.spec.team }}`}}": member}
        rewrite: {regex: {pattern: "^", replacement: team-}}
  - identifier: by-name
    origin: service
    version: v1
    resource: secrets
    object:
      template: {template: "{{`{{ .Object.spec.team }}`}}"}
  - identifier: always
    origin: service
    version: v1
    resource: secrets
    object:
      template: {template: always}
  - identifier: twice
    origin: service
    version: v1
    resource: secrets
    object:
      template: {template: always}
  - identifier: one-sided
    origin: service
    version: v1
    resource: secrets
    object:
      template: {template: '{{`{{ if eq .Side "service" }}`}}red{{`{{ end }}`}}'}
  - identifier: blank
    origin: service
    version: v1
    resource: secrets
    object:
      reference: {path: spec.blank, regex: {replacement: red}}
---
apiVersion: v1
kind: Secret
metadata:
  name: red
  labels: {red: member}
---
apiVersion: v1
kind: Secret
metadata: {name: always}
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: no-warning}
spec:
  objects: {apiVersion: v1, kind: Event, namespace: default}
  never: object.involvedObject.?name.orValue('') == '{{ .Namespace }}-crontabs' && object.type == 'Warning'
---
apiVersion: kuttl.dev/v1beta1
kind: TestStep
apply: [../fixture-workspace.yaml, ../fixture-crontabs-bound.yaml, ../fixture-agent.yaml]
assert: [../assert-crontabs-bound.yaml]
