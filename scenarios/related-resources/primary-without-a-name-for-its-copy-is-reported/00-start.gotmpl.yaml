apiVersion: syncagent.kcp.io/v1alpha1
kind: PublishedResource
metadata:
  name: "{{ .Namespace }}-crontabs"
  labels: {agent: "{{ .Namespace }}"}
spec:
  resource: {apiGroup: example.com, kind: CronTab}
  naming: {name: "{{`{{ .Object.spec.name }}`}}", namespace: "{{`{{ .Object.spec.home }}`}}"}
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: nameless}
spec:
  objects: {apiVersion: v1, kind: Event, namespace: default}
  sometime: >-
    object.involvedObject.?name.orValue('') == '{{ .Namespace }}-crontabs' && object.type == 'Warning' &&
    object.message.contains('nameless')
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: homeless}
spec:
  objects: {apiVersion: v1, kind: Event, namespace: default}
  sometime: >-
    object.involvedObject.?name.orValue('') == '{{ .Namespace }}-crontabs' && object.type == 'Warning' &&
    object.message.contains('homeless')
---
apiVersion: kuttl.dev/v1beta1
kind: TestStep
apply: [../fixture-workspace.yaml, ../fixture-crontabs-bound.yaml, ../fixture-agent.yaml]
assert: [../assert-crontabs-bound.yaml]
