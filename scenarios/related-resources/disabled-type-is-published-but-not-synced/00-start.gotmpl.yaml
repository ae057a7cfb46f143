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
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: no-copy}
spec:
  objects: {apiVersion: example.com/v1, kind: Backup}
  never: "true"
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: no-finalizer}
spec:
  cluster: kcp
  objects: {apiVersion: example.com/v1, kind: Backup}
  never: "has(object.metadata.finalizers)"
---
apiVersion: kuttl.dev/v1beta1
kind: TestStep
apply: [../fixture-workspace.yaml, ../fixture-agent.yaml]
