apiVersion: kuttl.dev/v1beta1
kind: TestStep
kubeconfig: $RECONFORM_KUBECONFIG_KCP
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: frozen
  annotations: {kcp.io/cluster: "{{ .Namespace }}"}
immutable: true
data: {mode: slow}
---
apiVersion: example.com/v1
kind: CronTab
metadata:
  name: nightly
  annotations: {kcp.io/cluster: "{{ .Namespace }}"}
