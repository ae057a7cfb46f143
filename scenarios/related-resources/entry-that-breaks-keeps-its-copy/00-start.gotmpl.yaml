apiVersion: syncagent.kcp.io/v1alpha1
kind: PublishedResource
metadata:
  name: "{{ .Namespace }}-crontabs"
  labels: {agent: "{{ .Namespace }}"}
spec:
  resource: {apiGroup: example.com, kind: CronTab}
  naming: {name: "{{`{{ .Object.metadata.name }}`}}"}
  related:
  - identifier: settings
    origin: kcp
    version: v1
    resource: configmaps
    object:
      reference: {path: spec.settings}
  - identifier: pattern
    origin: kcp
    version: v1
    resource: configmaps
    object:
      reference: {path: spec.settings, regex: {pattern: "(", replacement: x}}
  - identifier: slash
    origin: kcp
    version: v1
    resource: configmaps
    object:
      template: {template: a/b}
  - identifier: logins
    origin: service
    version: v1
    resource: secrets
    object:
      selector:
        matchLabels: {role: login}
        rewrite: {regex: {replacement: merged}}
---
apiVersion: v1
kind: Secret
metadata:
  name: admin
  labels: {role: login}
stringData: {user: admin}
---
apiVersion: v1
kind: Secret
metadata:
  name: guest
  labels: {role: login}
stringData: {user: guest}
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: bad-pattern}
spec:
  objects: {apiVersion: v1, kind: Event, namespace: default}
  sometime: >-
    object.involvedObject.?name.orValue('') == '{{ .Namespace }}-crontabs' && object.type == 'Warning' &&
    object.message.contains('pattern')
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: bad-name}
spec:
  objects: {apiVersion: v1, kind: Event, namespace: default}
  sometime: >-
    object.involvedObject.?name.orValue('') == '{{ .Namespace }}-crontabs' && object.type == 'Warning' &&
    object.message.contains('a/b')
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: one-destination}
spec:
  objects: {apiVersion: v1, kind: Event, namespace: default}
  sometime: >-
    object.involvedObject.?name.orValue('') == '{{ .Namespace }}-crontabs' && object.type == 'Warning' &&
    object.message.contains('merged')
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: unequal-lists}
spec:
  objects: {apiVersion: v1, kind: Event, namespace: default}
  sometime: >-
    object.involvedObject.?name.orValue('') == '{{ .Namespace }}-crontabs' && object.type == 'Warning' &&
    object.message.contains('settings')
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: copy-stays}
spec:
  objects: {apiVersion: v1, kind: ConfigMap, name: tuning}
  never: deleted
---
apiVersion: kuttl.dev/v1beta1
kind: TestStep
apply: [../fixture-workspace.yaml, ../fixture-crontabs-bound.yaml, ../fixture-agent.yaml]
assert: [../assert-crontabs-bound.yaml]
