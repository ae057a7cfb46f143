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
  # A primary's note about this one shows that its entries have been synced.
  - identifier: mark
    origin: service
    version: v1
    resource: configmaps
    object:
      template: {template: mark}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: mark}
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: copy-stays}
spec:
  objects: {apiVersion: v1, kind: ConfigMap, name: tuning}
  never: deleted
---
apiVersion: kuttl.dev/v1beta1
kind: TestStep
apply: [../fixture-workspace.yaml, ../fixture-crontabs-bound.yaml, ../fixture-agent.yaml]
assert: [../assert-crontabs-bound.yaml]
