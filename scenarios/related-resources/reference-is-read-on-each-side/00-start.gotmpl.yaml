apiVersion: syncagent.kcp.io/v1alpha1
kind: PublishedResource
metadata:
  name: "{{ .Namespace }}-crontabs"
  labels: {agent: "{{ .Namespace }}"}
spec:
  resource: {apiGroup: example.com, kind: CronTab}
  naming: {name: job}
  related:
  - identifier: login
    origin: service
    version: v1
    resource: secrets
    object:
      reference:
        path: metadata.name
        regex: {pattern: "^(.+)$", replacement: "login-for-$1"}
---
apiVersion: v1
kind: Secret
metadata: {name: login-for-job}
data: {password: c3dvcmRmaXNo} # swordfish
---
apiVersion: kuttl.dev/v1beta1
kind: TestStep
apply: [../fixture-workspace.yaml, ../fixture-crontabs-bound.yaml, ../fixture-agent.yaml]
assert: [../assert-crontabs-bound.yaml]
