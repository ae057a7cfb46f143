# Events about cluster-scoped objects live in the default namespace.
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: bad-template}
spec:
  objects: {apiVersion: v1, kind: Event, namespace: default}
  sometime: "object.involvedObject.?name.orValue('') == '{{ .Namespace }}-crontabs' && object.type == 'Warning' && object.message.contains('shout')"
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: unknown-resource}
spec:
  objects: {apiVersion: v1, kind: Event, namespace: default}
  sometime: "object.involvedObject.?name.orValue('') == '{{ .Namespace }}-crontabs' && object.type == 'Warning' && object.message.contains('gizmos')"
---
apiVersion: syncagent.kcp.io/v1alpha1
kind: PublishedResource
metadata:
  name: "{{ .Namespace }}-crontabs"
  labels: {agent: "{{ .Namespace }}"}
spec:
  resource: {apiGroup: example.com, kind: CronTab}
  related:
  - identifier: loud
    origin: kcp
    version: v1
    resource: configmaps
    object:
      template: {template: "{{`{{ .Object.metadata.name | shout }}`}}"}
  - identifier: gizmo
    origin: kcp
    group: example.com
    version: v1
    resource: gizmos
    object:
      template: {template: "anything"}
---
apiVersion: syncagent.kcp.io/v1alpha1
kind: PublishedResource
metadata:
  name: "{{ .Namespace }}-backups"
  labels: {agent: "{{ .Namespace }}"}
spec:
  resource: {apiGroup: example.com, kind: Backup}
---
apiVersion: kuttl.dev/v1beta1
kind: TestStep
apply: [../fixture-workspace.yaml, ../fixture-crontabs-bound.yaml, ../fixture-backups-bound.yaml, ../fixture-agent.yaml]
assert: [../assert-crontabs-bound.yaml, ../assert-backups-bound.yaml]
