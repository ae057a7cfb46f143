apiVersion: syncagent.kcp.io/v1alpha1
kind: PublishedResource
metadata:
  name: "{{ .Namespace }}-crontabs"
  labels: {agent: "{{ .Namespace }}"}
spec:
  resource: {apiGroup: example.com, kind: CronTab}
  related:
  - identifier: scripts
    origin: kcp
    version: v1
    resource: configmaps
    object:
      selector:
        matchLabels: {role: script}
        matchExpressions: [{key: draft, operator: DoesNotExist}]
        rewrite:
          template: {template: "{{`{{ .Value }}-{{ .RelatedObject.data.language }}`}}"}
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: no-draft}
spec:
  objects: {apiVersion: v1, kind: ConfigMap}
  never: "object.metadata.name.startsWith('draft')"
---
apiVersion: kuttl.dev/v1beta1
kind: TestStep
apply: [../fixture-workspace.yaml, ../fixture-crontabs-bound.yaml, ../fixture-agent.yaml]
assert: [../assert-crontabs-bound.yaml]
