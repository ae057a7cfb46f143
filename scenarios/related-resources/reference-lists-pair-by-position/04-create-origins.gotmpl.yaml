apiVersion: kuttl.dev/v1beta1
kind: TestStep
kubeconfig: $RECONFORM_KUBECONFIG_KCP
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: a
  annotations: {kcp.io/cluster: "{{ .Namespace }}"}
data: {from: a}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: b
  annotations: {kcp.io/cluster: "{{ .Namespace }}"}
data: {from: b}
---
# Any edit makes the agent look at the primary again.
apiVersion: example.com/v1
kind: CronTab
metadata: {name: nightly}
spec: {revision: 1}
