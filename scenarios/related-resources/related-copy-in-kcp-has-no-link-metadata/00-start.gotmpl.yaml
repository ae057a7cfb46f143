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
      reference: {path: spec.login}
---
apiVersion: v1
kind: Secret
metadata:
  name: admin
  labels: {team: blue}
data: {password: c3dvcmRmaXNo} # swordfish
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: no-links}
spec:
  cluster: kcp
  objects: {apiVersion: v1, kind: Secret}
  never: "[object.metadata.?labels.orValue({}), object.metadata.?annotations.orValue({})].exists(keys, keys.exists(k, k.contains('syncagent.kcp.io/')))"
---
apiVersion: kuttl.dev/v1beta1
kind: TestStep
apply: [../fixture-workspace.yaml, ../fixture-crontabs-bound.yaml, ../fixture-agent.yaml]
assert: [../assert-crontabs-bound.yaml]
