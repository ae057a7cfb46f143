apiVersion: example.com/v1
kind: CronTab
metadata:
  name: nightly
  labels:
    team: blue
    syncagent.kcp.io/agent-name: "{{ .Namespace }}"
    syncagent.kcp.io/remote-object-cluster: "{{ .Namespace }}"
    syncagent.kcp.io/remote-object-namespace-hash: "{{ sha1sum .Namespace }}"
    syncagent.kcp.io/remote-object-name-hash: "{{ sha1sum `nightly` }}"
  annotations:
    contact: alice
    syncagent.kcp.io/remote-object-namespace: "{{ .Namespace }}"
    syncagent.kcp.io/remote-object-name: nightly
---
apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- {apiVersion: example.com/v1, kind: CronTab, name: nightly, ref: copy}
assertAll:
- celExpr: "size(copy.metadata.labels) == 5"
- celExpr: "size(copy.metadata.annotations) == 3"
- celExpr: "!has(copy.metadata.finalizers)"
