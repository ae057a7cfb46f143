apiVersion: example.com/v1
kind: Backup
metadata:
  name: weekly
  finalizers: [syncagent.kcp.io/cleanup]
