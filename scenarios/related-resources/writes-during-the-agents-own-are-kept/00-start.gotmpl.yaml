apiVersion: syncagent.kcp.io/v1alpha1
kind: PublishedResource
metadata:
  name: "{{ .Namespace }}-crontabs"
  labels: {agent: "{{ .Namespace }}"}
spec:
  resource: {apiGroup: example.com, kind: CronTab}
---
apiVersion: reconform.test/v1alpha1
kind: Fault
metadata: {name: export}
spec:
  cluster: kcp
  match: {verbs: [patch, update], resource: apiexports}
  action: Hold
---
apiVersion: reconform.test/v1alpha1
kind: Fault
metadata: {name: primary}
spec:
  cluster: kcp
  match: {verbs: [patch, update], resource: crontabs}
  action: Hold
---
apiVersion: kuttl.dev/v1beta1
kind: TestStep
apply: [../fixture-workspace.yaml, ../fixture-agent.yaml]
