# The plural cannot be guessed from the kind.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: "mice.{{ .Namespace }}.example.com"}
spec:
  group: "{{ .Namespace }}.example.com"
  scope: Namespaced
  names: {kind: Mouse, plural: mice}
  versions:
  - {name: v1, served: false, storage: true, schema: &schema {openAPIV3Schema: {type: object}}}
  - {name: v2, served: true, storage: false, schema: *schema}
---
apiVersion: syncagent.kcp.io/v1alpha1
kind: PublishedResource
metadata:
  name: "{{ .Namespace }}-mice"
  labels: {agent: "{{ .Namespace }}"}
spec:
  resource: {apiGroup: "{{ .Namespace }}.example.com", kind: Mouse}
  synchronization: {enabled: false}
---
apiVersion: syncagent.kcp.io/v1alpha1
kind: PublishedResource
metadata:
  name: "{{ .Namespace }}-crontabs"
  labels: {agent: "{{ .Namespace }}"}
spec:
  resource: {apiGroup: example.com, kind: CronTab}
  naming: {namespace: "{{ .Namespace }}-copies"}
---
apiVersion: reconform.test/v1alpha1
kind: Fault
metadata: {name: outage}
spec:
  match: {verbs: [get], resource: customresourcedefinitions, name: "mice\\..*"}
  action: Respond
  status: 500
---
apiVersion: reconform.test/v1alpha1
kind: Fault
metadata: {name: forbid}
spec:
  match: {verbs: [create], resource: namespaces}
  action: Respond
  status: 403
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: not-missing}
spec:
  objects: {apiVersion: v1, kind: Event, namespace: default}
  never: object.involvedObject.?name.orValue('') == '{{ .Namespace }}-mice' && object.type == 'Warning'
---
apiVersion: kuttl.dev/v1beta1
kind: TestStep
apply: [../fixture-workspace.yaml, ../fixture-crontabs-bound.yaml, ../fixture-agent.yaml]
