apiVersion: syncagent.kcp.io/v1alpha1
kind: PublishedResource
metadata:
  name: "{{ .Namespace }}-backups"
  labels: {agent: "{{ .Namespace }}"}
spec:
  resource: {apiGroup: example.com, kind: Backup}
  synchronization: {enabled: false}
---
apiVersion: syncagent.kcp.io/v1alpha1
kind: PublishedResource
metadata:
  name: "{{ .Namespace }}-crontabs"
  labels: {agent: "{{ .Namespace }}"}
spec:
  resource: {apiGroup: example.com, kind: CronTab}
  related:
  - identifier: backup
    origin: kcp
    group: example.com
    version: v1
    resource: backups
    object:
      reference: {path: spec.backup}
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: only-the-related-one}
spec:
  objects: {apiVersion: example.com/v1, kind: Backup}
  always: "object.metadata.name == 'weekly'"
---
apiVersion: kuttl.dev/v1beta1
kind: TestStep
apply: [../fixture-workspace.yaml, ../fixture-crontabs-bound.yaml, ../fixture-backups-bound.yaml, ../fixture-agent.yaml]
assert: [../assert-crontabs-bound.yaml, ../assert-backups-bound.yaml]
