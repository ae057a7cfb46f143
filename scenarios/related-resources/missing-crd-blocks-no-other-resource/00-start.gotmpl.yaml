# Events about cluster-scoped objects live in the default namespace.
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: warned}
spec:
  objects: {apiVersion: v1, kind: Event, namespace: default}
  sometime: "object.involvedObject.?name.orValue('') == '{{ .Namespace }}-gadgets' && object.type == 'Warning' && object.message.contains('Gadget')"
---
apiVersion: syncagent.kcp.io/v1alpha1
kind: PublishedResource
metadata:
  name: "{{ .Namespace }}-gadgets"
  labels: {agent: "{{ .Namespace }}"}
spec:
  resource: {apiGroup: example.com, kind: Gadget}
---
apiVersion: syncagent.kcp.io/v1alpha1
kind: PublishedResource
metadata:
  name: "{{ .Namespace }}-crontabs"
  labels: {agent: "{{ .Namespace }}"}
spec:
  resource: {apiGroup: example.com, kind: CronTab}
---
apiVersion: kuttl.dev/v1beta1
kind: TestStep
apply: [../fixture-workspace.yaml, ../fixture-agent.yaml]
