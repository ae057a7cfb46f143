apiVersion: kuttl.dev/v1beta1
kind: TestStep
kubeconfig: $RECONFORM_KUBECONFIG_KCP
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
  annotations: {kcp.io/cluster: "{{ .Namespace }}"}
---
apiVersion: "{{ .Namespace }}.example.com/v1"
kind: Note
metadata:
  name: reminder
  annotations: {kcp.io/cluster: "{{ .Namespace }}"}
