apiVersion: kuttl.dev/v1beta1
kind: TestStep
kubeconfig: $RECONFORM_KUBECONFIG_KCP
---
apiVersion: "{{ .Namespace }}.example.com/v2"
kind: Schedule
metadata:
  name: nightly
  annotations: {kcp.io/cluster: "{{ .Namespace }}"}
spec: {image: backup}
