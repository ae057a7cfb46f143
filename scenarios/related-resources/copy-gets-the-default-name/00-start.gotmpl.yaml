apiVersion: syncagent.kcp.io/v1alpha1
kind: PublishedResource
metadata:
  name: "{{ .Namespace }}-crontabs"
  labels: {agent: "{{ .Namespace }}"}
spec:
  resource: {apiGroup: example.com, kind: CronTab}
---
# The first hash is that of the namespace, which differs from run to run.
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: named}
spec:
  objects: {apiVersion: example.com/v1, kind: CronTab}
  sometime: "object.metadata.name.matches('^[0-9a-f]{20}-f9777ac9df6791c362ee$')"
---
apiVersion: kuttl.dev/v1beta1
kind: TestStep
apply: [../fixture-workspace.yaml, ../fixture-crontabs-bound.yaml, ../fixture-agent.yaml]
assert: [../assert-crontabs-bound.yaml]
