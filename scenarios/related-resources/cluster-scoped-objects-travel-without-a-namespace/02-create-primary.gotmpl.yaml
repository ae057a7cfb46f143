apiVersion: kuttl.dev/v1beta1
kind: TestStep
kubeconfig: $RECONFORM_KUBECONFIG_KCP
---
apiVersion: "{{ .Namespace }}.example.com/v1"
kind: Zone
metadata:
  name: north
  annotations: {kcp.io/cluster: "{{ .Namespace }}"}
status: {from: kcp}
