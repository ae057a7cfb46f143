apiVersion: kuttl.dev/v1beta1
kind: TestStep
kubeconfig: $RECONFORM_KUBECONFIG_KCP
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: other
  annotations: {kcp.io/cluster: "{{ .Namespace }}"}
data: {level: "9"}
---
apiVersion: example.com/v1
kind: CronTab
metadata: {name: nightly}
spec: {settings: other}
