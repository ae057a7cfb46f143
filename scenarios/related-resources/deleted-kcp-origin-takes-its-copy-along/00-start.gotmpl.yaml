apiVersion: syncagent.kcp.io/v1alpha1
kind: PublishedResource
metadata:
  name: "{{ .Namespace }}-crontabs"
  labels: {agent: "{{ .Namespace }}"}
spec:
  resource: {apiGroup: example.com, kind: CronTab}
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
metadata: {name: origin-goes}
spec:
  cluster: kcp
  objects: {apiVersion: v1, kind: ConfigMap, name: tuning}
  sometime: "deleted"
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: copy-goes}
spec:
  objects: {apiVersion: v1, kind: ConfigMap, name: tuning}
  sometime: "deleted"
---
apiVersion: kuttl.dev/v1beta1
kind: TestStep
apply: [../fixture-workspace.yaml, ../fixture-crontabs-bound.yaml, ../fixture-agent.yaml]
assert: [../assert-crontabs-bound.yaml]
