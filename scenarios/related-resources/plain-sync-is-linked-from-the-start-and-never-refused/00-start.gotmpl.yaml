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
    origin: kcp
    version: v1
    resource: secrets
    object:
      template: {template: admin}
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: linked}
spec:
  objects: {apiVersion: example.com/v1, kind: CronTab}
  always: >-
    'syncagent.kcp.io/remote-object-name-hash' in object.metadata.?labels.orValue({}) &&
    'syncagent.kcp.io/remote-object-name' in object.metadata.?annotations.orValue({})
---
apiVersion: kuttl.dev/v1beta1
kind: TestStep
apply: [../fixture-workspace.yaml, ../fixture-crontabs-bound.yaml, ../fixture-agent.yaml]
assert: [../assert-crontabs-bound.yaml]
