apiVersion: kuttl.dev/v1beta1
kind: TestStep
kubeconfig: $RECONFORM_KUBECONFIG_KCP
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: tuning
  annotations: {kcp.io/cluster: "{{ .Namespace }}"}
  finalizers: [example.com/backup]
---
apiVersion: example.com/v1
kind: CronTab
metadata:
  name: nightly
  annotations: {kcp.io/cluster: "{{ .Namespace }}"}
spec: {settings: tuning}
---
apiVersion: example.com/v1
kind: CronTab
metadata:
  name: weekly
  annotations: {kcp.io/cluster: "{{ .Namespace }}"}
spec: {settings: tuning}
