apiVersion: syncagent.kcp.io/v1alpha1
kind: PublishedResource
metadata:
  name: "{{ .Namespace }}-crontabs"
  labels: {agent: "{{ .Namespace }}"}
spec:
  resource: {apiGroup: example.com, kind: CronTab}
  enableWorkspacePaths: true
  naming: {name: '{{`{{ .ClusterPath | splitList ":" | first }}`}}-{{`{{ sha3short .Object.metadata.name 6 }}`}}'}
---
# An agent may pick the LogicalCluster by its annotation. Real kcp has this one already.
apiVersion: reconform.test/v1alpha1
kind: Write
metadata: {name: logical-cluster}
spec:
  cluster: kcp
  requests:
  - verb: patch
    object:
      apiVersion: core.kcp.io/v1alpha1
      kind: LogicalCluster
      metadata:
        name: cluster
        annotations: {kcp.io/cluster: $(NAMESPACE)}
---
apiVersion: kuttl.dev/v1beta1
kind: TestStep
apply: [../fixture-workspace.yaml, ../fixture-crontabs-bound.yaml, ../fixture-agent.yaml]
assert: [../assert-crontabs-bound.yaml]
