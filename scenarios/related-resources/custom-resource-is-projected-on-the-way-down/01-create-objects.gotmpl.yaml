apiVersion: kuttl.dev/v1beta1
kind: TestStep
kubeconfig: $RECONFORM_KUBECONFIG_KCP
---
apiVersion: helpdesk.example.com/v1
kind: Ticket
metadata:
  name: slow-backups
  annotations: {kcp.io/cluster: "{{ .Namespace }}"}
spec: {priority: high}
---
apiVersion: example.com/v1
kind: CronTab
metadata:
  name: nightly
  annotations: {kcp.io/cluster: "{{ .Namespace }}"}
spec: {ticket: slow-backups}
