apiVersion: example.com/v1
kind: CronTab
metadata:
  name: nightly
  finalizers: [example.com/backup, syncagent.kcp.io/cleanup]
---
apiVersion: apis.kcp.io/v1alpha1
kind: APIExport
metadata: {name: "{{ .Namespace }}"}
spec:
  permissionClaims: [{resource: events}, {resource: serviceaccounts}]
