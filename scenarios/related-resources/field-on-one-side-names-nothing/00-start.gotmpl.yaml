apiVersion: syncagent.kcp.io/v1alpha1
kind: PublishedResource
metadata:
  name: "{{ .Namespace }}-crontabs"
  labels: {agent: "{{ .Namespace }}"}
spec:
  resource: {apiGroup: example.com, kind: CronTab}
  naming: {name: "{{`{{ .Object.metadata.name }}`}}"}
  related:
  - {identifier: reference-down, origin: kcp, version: v1, resource: secrets, object: {reference: {path: spec.local}}}
  - {identifier: reference-up, origin: service, version: v1, resource: secrets, object: {reference: {path: spec.local}}}
  - {identifier: template-down, origin: kcp, version: v1, resource: secrets, object: {template: {template: "{{`{{ .Object.spec.local }}`}}"}}}
  - {identifier: last, origin: kcp, version: v1, resource: configmaps, object: {reference: {path: spec.settings}}}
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
