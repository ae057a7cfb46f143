apiVersion: kuttl.dev/v1beta1
kind: TestStep
kubeconfig: $RECONFORM_KUBECONFIG_KCP
---
apiVersion: apis.kcp.io/v1alpha1
kind: APIExport
metadata: {name: "{{ .Namespace }}"}
spec:
  permissionClaims: [{resource: serviceaccounts, all: true}]
