apiVersion: syncagent.kcp.io/v1alpha1
kind: PublishedResource
metadata:
  name: "{{ .Namespace }}-crontabs"
  labels: {agent: "{{ .Namespace }}"}
spec:
  resource: {apiGroup: example.com, kind: CronTab}
  related:
  - identifier: report
    origin: service
    version: v1
    resource: configmaps
    object:
      reference: {path: spec.report}
  - identifier: login
    origin: service
    version: v1
    resource: secrets
    cleanup: true
    object:
      reference: {path: spec.login}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: summary}
data: {runs: "12"}
---
apiVersion: v1
kind: Secret
metadata: {name: admin}
data: {password: c3dvcmRmaXNo} # swordfish
---
apiVersion: kuttl.dev/v1beta1
kind: TestStep
apply: [../fixture-workspace.yaml, ../fixture-crontabs-bound.yaml, ../fixture-agent.yaml]
assert: [../assert-crontabs-bound.yaml]
