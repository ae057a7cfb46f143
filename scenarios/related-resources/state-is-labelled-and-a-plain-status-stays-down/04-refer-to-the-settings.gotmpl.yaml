apiVersion: kuttl.dev/v1beta1
kind: TestStep
kubeconfig: $RECONFORM_KUBECONFIG_KCP
---
apiVersion: "{{ .Namespace }}.example.com/v1"
kind: Note
metadata: {name: reminder}
spec: {settings: settings}
