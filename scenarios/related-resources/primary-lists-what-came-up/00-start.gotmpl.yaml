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
        matchLabels: {role: login}
        rewrite:
          regex: {pattern: "^internal-", replacement: ""}
---
apiVersion: v1
kind: Secret
metadata:
  name: internal-writer
  labels: {role: login}
data: {password: bWFybGlu} # marlin
---
apiVersion: v1
kind: Secret
metadata:
  name: internal-reader
  labels: {role: login}
data: {password: c3dvcmRmaXNo} # swordfish
---
apiVersion: kuttl.dev/v1beta1
kind: TestStep
apply: [../fixture-workspace.yaml, ../fixture-crontabs-bound.yaml, ../fixture-agent.yaml]
assert: [../assert-crontabs-bound.yaml]
