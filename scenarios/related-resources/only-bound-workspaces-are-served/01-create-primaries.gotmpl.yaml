apiVersion: kuttl.dev/v1beta1
kind: TestStep
kubeconfig: $RECONFORM_KUBECONFIG_KCP
---
apiVersion: apis.kcp.io/v1alpha1
kind: APIExport
metadata:
  name: "{{ .Namespace }}-other"
  annotations: {kcp.io/cluster: provider}
---
# Without the workspace's label, the agent does not see this binding. kcp too shows it only those of its own export.
apiVersion: apis.kcp.io/v1alpha1
kind: APIBinding
metadata:
  name: "{{ .Namespace }}-second"
  annotations: {kcp.io/cluster: "{{ .Namespace }}-second"}
spec:
  reference: {export: {name: "{{ .Namespace }}-other"}}
---
apiVersion: example.com/v1
kind: CronTab
metadata:
  name: early
  annotations: {kcp.io/cluster: "{{ .Namespace }}-second"}
---
apiVersion: example.com/v1
kind: CronTab
metadata:
  name: nightly
  annotations: {kcp.io/cluster: "{{ .Namespace }}"}
