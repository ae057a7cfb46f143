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
    watch: {bySelector: {}}
    object:
      template: {template: "plain"}
  - identifier: tracked
    origin: service
    group: example.com
    version: v1
    resource: backups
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
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: no-status}
spec:
  cluster: kcp
  objects: {apiVersion: example.com/v1, kind: Backup, name: plain}
  never: "has(object.status)"
---
apiVersion: kuttl.dev/v1beta1
kind: TestStep
apply: [../fixture-workspace.yaml, ../fixture-agent.yaml]
