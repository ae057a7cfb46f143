apiVersion: syncagent.kcp.io/v1alpha1
kind: PublishedResource
metadata:
  name: "{{ .Namespace }}-crontabs"
  labels: {agent: "{{ .Namespace }}"}
spec:
  resource: {apiGroup: example.com, kind: CronTab}
  related:
  - identifier: login
    origin: service
    version: v1
    resource: secrets
    object:
      selector:
        matchLabels: {tenant: "{{`id{{ .ClusterName }}`}}"}
        rewrite:
          regex: {pattern: "^internal-", replacement: ""}
---
apiVersion: v1
kind: Secret
metadata:
  name: internal-decoy
  labels: {tenant: id}
data: {password: bm90LXlvdXJz} # not-yours
---
apiVersion: v1
kind: Secret
metadata:
  name: internal-login
  labels: {tenant: "id{{ .Namespace }}"}
data: {password: c3dvcmRmaXNo} # swordfish
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: no-decoy}
spec:
  cluster: kcp
  objects: {apiVersion: v1, kind: Secret, name: decoy}
  never: "true"
---
apiVersion: kuttl.dev/v1beta1
kind: TestStep
apply: [../fixture-workspace.yaml, ../fixture-crontabs-bound.yaml, ../fixture-agent.yaml]
assert: [../assert-crontabs-bound.yaml]
