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
        matchLabels: {owner: "{{`{{ .RemoteObject.metadata.name }}`}}"}
        rewrite:
          template: {template: "{{`{{ .RemoteObject.metadata.name }}-login`}}"}
---
apiVersion: v1
kind: Secret
metadata:
  name: first
  labels: {owner: alice}
data: {password: Zm9yLWFsaWNl} # for-alice
---
apiVersion: v1
kind: Secret
metadata:
  name: second
  labels: {owner: bob}
data: {password: Zm9yLWJvYg==} # for-bob
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: no-mix-up}
spec:
  cluster: kcp
  objects: {apiVersion: v1, kind: Secret, labelSelector: owner}
  always: "object.metadata.name == object.metadata.labels.owner + '-login'"
---
apiVersion: kuttl.dev/v1beta1
kind: TestStep
apply: [../fixture-workspace.yaml, ../fixture-crontabs-bound.yaml, ../fixture-agent.yaml]
assert: [../assert-crontabs-bound.yaml]
