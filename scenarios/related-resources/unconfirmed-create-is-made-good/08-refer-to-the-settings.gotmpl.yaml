apiVersion: kuttl.dev/v1beta1
kind: TestStep
kubeconfig: $RECONFORM_KUBECONFIG_KCP
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
  annotations: {kcp.io/cluster: "{{ .Namespace }}"}
data: {mode: fast}
---
apiVersion: example.com/v1
kind: CronTab
metadata: {name: nightly}
spec: {settings: settings}
