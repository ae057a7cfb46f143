apiVersion: kuttl.dev/v1beta1
kind: TestStep
kubeconfig: $RECONFORM_KUBECONFIG_KCP
---
apiVersion: example.com/v1
kind: CronTab
metadata:
  name: nameless
  annotations: {kcp.io/cluster: "{{ .Namespace }}"}
spec: {home: "{{ .Namespace }}"}
---
apiVersion: example.com/v1
kind: CronTab
metadata:
  name: homeless
  annotations: {kcp.io/cluster: "{{ .Namespace }}"}
spec: {name: weekly}
