apiVersion: kuttl.dev/v1beta1
kind: TestStep
kubeconfig: $RECONFORM_KUBECONFIG_KCP
---
apiVersion: v1
kind: Secret
metadata:
  name: admin
  annotations: {kcp.io/cluster: "{{ .Namespace }}"}
---
apiVersion: example.com/v1
kind: CronTab
metadata:
  name: first
  annotations: {kcp.io/cluster: "{{ .Namespace }}"}
---
apiVersion: example.com/v1
kind: CronTab
metadata:
  name: second
  annotations: {kcp.io/cluster: "{{ .Namespace }}"}
---
apiVersion: example.com/v1
kind: CronTab
metadata:
  name: third
  annotations: {kcp.io/cluster: "{{ .Namespace }}"}
---
apiVersion: example.com/v1
kind: CronTab
metadata:
  name: fourth
  annotations: {kcp.io/cluster: "{{ .Namespace }}"}
