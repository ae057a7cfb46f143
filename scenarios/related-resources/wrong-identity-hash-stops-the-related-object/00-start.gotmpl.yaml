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
      reference: {path: spec.login}
  - identifier: ticket
    origin: kcp
    group: helpdesk.example.com
    version: v1
    resource: tickets
    identityHash: "{{ sha256sum (print .Namespace `-elsewhere`) }}"
    projection: {group: support.example.com, version: v1beta1, resource: cases}
    object:
      reference: {path: spec.ticket}
---
apiVersion: v1
kind: Secret
metadata: {name: admin}
data: {password: c3dvcmRmaXNo} # swordfish
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: no-copy}
spec:
  objects: {apiVersion: support.example.com/v1beta1, kind: Case}
  never: "true"
---
apiVersion: kuttl.dev/v1beta1
kind: TestStep
apply: [../fixture-workspace.yaml, ../fixture-foreign-tickets.yaml, ../fixture-crontabs-bound.yaml, ../fixture-agent.yaml]
assert: [../assert-crontabs-bound.yaml]
