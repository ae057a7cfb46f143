apiVersion: syncagent.kcp.io/v1alpha1
kind: PublishedResource
metadata:
  name: "{{ .Namespace }}-crontabs"
  labels: {agent: "{{ .Namespace }}"}
spec:
  resource: {apiGroup: example.com, kind: CronTab}
  related:
  - identifier: plain
    origin: service
    group: example.com
    version: v1
    resource: backups
    identityHash: "{{ sha256sum (print .Namespace `-backups`) }}"
    watch: {bySelector: {}}
    object:
      template: {template: "plain"}
  - identifier: tracked
    origin: service
    group: example.com
    version: v1
    resource: backups
    identityHash: "{{ sha256sum (print .Namespace `-backups`) }}"
    watch: {bySelector: {}}
    syncStatus: true
    object:
      template: {template: "tracked"}
---
apiVersion: example.com/v1
kind: Backup
metadata: {name: plain}
spec: {keep: 1}
---
apiVersion: example.com/v1
kind: Backup
metadata: {name: tracked}
spec: {keep: 2}
---
apiVersion: kuttl.dev/v1beta1
kind: TestStep
apply: [../fixture-workspace.yaml, ../fixture-foreign-backups.yaml, ../fixture-crontabs-bound.yaml, ../fixture-agent.yaml]
assert: [../assert-crontabs-bound.yaml]
