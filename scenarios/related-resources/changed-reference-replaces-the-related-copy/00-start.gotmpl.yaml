apiVersion: syncagent.kcp.io/v1alpha1
kind: PublishedResource
metadata:
  name: "{{ .Namespace }}-crontabs"
  labels: {agent: "{{ .Namespace }}"}
spec:
  resource: {apiGroup: example.com, kind: CronTab}
  related:
  - identifier: settings
    origin: kcp
    version: v1
    resource: configmaps
    object:
      reference: {path: spec.use}
  - identifier: login
    origin: service
    version: v1
    resource: secrets
    cleanup: true
    object:
      reference: {path: spec.use}
---
apiVersion: v1
kind: Secret
metadata: {name: old}
---
apiVersion: v1
kind: Secret
metadata: {name: new}
---
apiVersion: kuttl.dev/v1beta1
kind: TestStep
apply: [../fixture-workspace.yaml, ../fixture-crontabs-bound.yaml, ../fixture-agent.yaml]
assert: [../assert-crontabs-bound.yaml]
