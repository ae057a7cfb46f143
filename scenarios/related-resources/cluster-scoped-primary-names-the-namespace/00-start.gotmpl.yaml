apiVersion: syncagent.kcp.io/v1alpha1
kind: PublishedResource
metadata:
  name: "{{ .Namespace }}-crontabs"
  labels: {agent: "{{ .Namespace }}"}
spec:
  resource: {apiGroup: example.com, kind: CronTab}
  projection: {group: "{{ .Namespace }}.example.com", scope: Cluster}
  naming: {name: "{{`{{ .Object.metadata.name }}`}}"}
  related:
  - identifier: login
    origin: service
    version: v1
    resource: secrets
    object:
      reference: {path: spec.login}
      namespace:
        reference: {path: spec.home}
---
apiVersion: v1
kind: Secret
metadata: {name: admin}
data: {password: c3dvcmRmaXNo} # swordfish
---
apiVersion: kuttl.dev/v1beta1
kind: TestStep
apply: [../fixture-workspace.yaml, ../fixture-agent.yaml]
