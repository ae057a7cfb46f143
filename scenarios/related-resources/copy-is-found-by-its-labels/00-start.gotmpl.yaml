apiVersion: syncagent.kcp.io/v1alpha1
kind: PublishedResource
metadata:
  name: "{{ .Namespace }}-crontabs"
  labels: {agent: "{{ .Namespace }}"}
spec:
  resource: {apiGroup: example.com, kind: CronTab}
  naming: {name: "{{`{{ .Object.spec.slot }}`}}"}
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: one-copy}
spec:
  objects: {apiVersion: example.com/v1, kind: CronTab}
  always: "object.metadata.name == 'first' && !deleted"
---
apiVersion: kuttl.dev/v1beta1
kind: TestStep
apply: [../fixture-workspace.yaml, ../fixture-crontabs-bound.yaml, ../fixture-agent.yaml]
assert: [../assert-crontabs-bound.yaml]
