apiVersion: syncagent.kcp.io/v1alpha1
kind: PublishedResource
metadata:
  name: "{{ .Namespace }}-crontabs"
  labels: {agent: "{{ .Namespace }}"}
spec:
  resource: {apiGroup: example.com, kind: CronTab}
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: no-copy-yet}
spec:
  objects: {apiVersion: example.com/v1, kind: CronTab}
  never: "true"
---
apiVersion: reconform.test/v1alpha1
kind: Fault
metadata: {name: finalizer-held-back}
spec:
  cluster: kcp
  match: {verbs: [patch, update], resource: crontabs}
  action: Hold
---
apiVersion: kuttl.dev/v1beta1
kind: TestStep
apply: [../fixture-workspace.yaml, ../fixture-crontabs-bound.yaml, ../fixture-agent.yaml]
assert: [../assert-crontabs-bound.yaml]
