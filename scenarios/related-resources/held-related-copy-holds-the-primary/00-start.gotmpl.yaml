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
    origin: kcp
    version: v1
    resource: configmaps
    object:
      reference: {path: spec.settings}
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: primary-goes}
spec:
  cluster: kcp
  objects: {apiVersion: example.com/v1, kind: CronTab}
  sometime: deleted
---
apiVersion: kuttl.dev/v1beta1
kind: TestStep
apply: [../fixture-workspace.yaml, ../fixture-agent.yaml]
