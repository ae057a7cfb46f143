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
      template: {template: forbidden}
  - identifier: settings
    origin: service
    version: v1
    resource: configmaps
    object:
      template: {template: frozen}
---
apiVersion: v1
kind: Secret
metadata: {name: forbidden}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: frozen}
data: {mode: fast}
---
apiVersion: reconform.test/v1alpha1
kind: Fault
metadata: {name: forbid}
spec:
  cluster: kcp
  match: {verbs: [create], resource: secrets}
  action: Respond
  status: 403
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: forbidden}
spec:
  objects: {apiVersion: v1, kind: Event, namespace: default}
  sometime: >-
    object.involvedObject.?name.orValue('') == '{{ .Namespace }}-crontabs' && object.type == 'Warning' &&
    object.message.contains('forbidden')
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: frozen}
spec:
  objects: {apiVersion: v1, kind: Event, namespace: default}
  sometime: >-
    object.involvedObject.?name.orValue('') == '{{ .Namespace }}-crontabs' && object.type == 'Warning' &&
    object.message.contains('frozen')
---
apiVersion: kuttl.dev/v1beta1
kind: TestStep
apply: [../fixture-workspace.yaml, ../fixture-crontabs-bound.yaml, ../fixture-agent.yaml]
assert: [../assert-crontabs-bound.yaml]
