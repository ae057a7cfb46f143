apiVersion: kuttl.dev/v1beta1
kind: TestStep
kubeconfig: $RECONFORM_KUBECONFIG_KCP
---
apiVersion: helpdesk.example.com/v1
kind: Ticket
metadata: {name: slow-backups}
spec: {priority: high}
---
apiVersion: example.com/v1
kind: CronTab
metadata: {name: nightly}
spec: {login: admin, ticket: slow-backups}
